/** Made by `build.mjs`: the drawing in each folder beside this file, by the folder's name. */
declare module "modes:folders" {
  const drawings: Map<string, import("./drawing.ts").AnyDrawing>;
  export default drawings;
}
