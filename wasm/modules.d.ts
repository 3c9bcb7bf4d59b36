// What scripts/bundle.js supplies, and a package that has no types.

declare module "#core" {
  export default function createCore<Core>(settings: {
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Core>;
}

declare module "*.h5" {
  const bytes: Uint8Array;
  export default bytes;
}

declare const VELOSPLIT_VERSION: string;

declare module "bz2" {
  const bz2: { decompress(bytes: Uint8Array, checksCrc: boolean): Uint8Array<ArrayBuffer> };
  export default bz2;
}
