package kernel

func assemblyFamilies() []family { return []family{neon} }

func tileKernel(key int, args *tileArgs)        { neonTile(key, args) }
func applyKernel(op operation, args *applyArgs) { neonApply(op, args) }
func dotsKernel(args *dotsArgs)                 { neonDots(args) }
func transposeKernel(args *transposeArgs)       { neonTranspose(args) }
func finiteKernel(args *finiteArgs)             { neonFinite(args) }
func prefetchKernel(args *prefetchArgs)         { neonPrefetch(args) }
func bytesKernel(args *bytesArgs)               { neonBytes(args) }

// NEON has no pairs, so these are never called.

func pairTileKernel(int, *tileArgs) {}
func pairKernel(*pairArgs)          {}
