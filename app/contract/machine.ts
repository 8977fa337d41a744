// What a client has of this machine without opening a workspace. It loads no engine and no database.
export { isWorkspace } from '../formats/files/workspace-layout.ts';
export { DiagnosticLog } from '../services/diagnostics/log.ts';
export { saveDiagnostics } from '../services/diagnostics/save.ts';
export {
  DESCRIPTION,
  logsFolder,
  resolveSettings,
  serverIn,
  VERSION,
  type Options,
  type Settings,
} from '../services/shared/settings.ts';
