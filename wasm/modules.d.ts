// What scripts/bundle.js supplies.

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
