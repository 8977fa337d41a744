/** Sets what the native libraries read from the environment. Only the main thread can, so it does before any worker starts. */
export function quietenLibraries(): void {
  // onnxruntime's own builds would keep an identifier of the machine, and send it to Microsoft with figures of each session.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
}
