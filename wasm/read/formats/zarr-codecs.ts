// Only Zarr 2 usually needs these, so they are loaded apart from the rest.
export { default as Blosc } from "numcodecs/blosc";
export { default as LZ4 } from "numcodecs/lz4";
