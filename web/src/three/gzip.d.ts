declare module '*.gz' {
  /** The file in base64, which a server's own compression brings back to its size. */
  const text: string;
  export default text;
}
