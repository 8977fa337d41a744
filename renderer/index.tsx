import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './theme.css';
import { createTheme, MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient, showError } from './shared/api.ts';
import { noteFailedPictures } from './shared/failed-pictures.ts';
import { ignoreRepeatedGestures } from './shared/gestures.ts';
import { App } from './shell/App.tsx';
import { Boundary, logFailure } from './shell/Failure.tsx';

// Scroll locking and Mantine's generated styles need inline style sheets, which the content security policy forbids.
const theme = createTheme({
  components: {
    Modal: { defaultProps: { lockScroll: false, centered: true, closeButtonProps: { 'aria-label': 'Close' } } },
  },
});

// An action that fails is reported here, so no button needs its own handling.
window.addEventListener('unhandledrejection', ({ reason }) => {
  // The engine has logged what a call fails with, which is always a plain Error.
  if (reason?.name !== 'Error') logFailure(reason);
  showError(reason);
});

window.addEventListener('error', (event) => logFailure(event.error));
ignoreRepeatedGestures();
noteFailedPictures();

createRoot(document.querySelector('#root')!).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
    <QueryClientProvider client={queryClient}>
      <Notifications position="bottom-left" mb={40} />
      <Boundary>
        <App />
      </Boundary>
    </QueryClientProvider>
  </MantineProvider>,
);
