// Makes Node refuse the kernels' module, as a host without SIMD would.
WebAssembly.Module = function () {
  throw new WebAssembly.CompileError("invalid value type v128");
};
