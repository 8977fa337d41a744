// What a client has of this machine without opening a workspace. It loads no engine and no database.
export { DiagnosticLog } from '../services/diagnostics/log.ts';
export { saveDiagnostics } from '../services/diagnostics/save.ts';
export {
  DESCRIPTION,
  logsFolder,
  resolveSettings,
  VERSION,
  type Options,
  type Settings,
} from '../services/shared/settings.ts';
