/** Waits until a context has drawn all that it was given. */
export function finish(gl: WebGL2RenderingContext): void {
  const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
}

/** Returns a running count of the bytes in the arrays that a context is given for its buffers and textures. */
export function countUploads(gl: WebGL2RenderingContext): () => number {
  let bytes = 0;
  for (const name of ['bufferData', 'bufferSubData', 'texImage2D', 'texSubImage2D', 'texSubImage3D'] as const) {
    const upload = gl[name];
    Reflect.set(gl, name, (...args: unknown[]) => {
      bytes += args.find(ArrayBuffer.isView)?.byteLength ?? 0;
      return Reflect.apply(upload, gl, args);
    });
  }
  return () => bytes;
}
