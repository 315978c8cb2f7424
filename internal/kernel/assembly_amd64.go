package kernel

import (
	"slices"

	"golang.org/x/sys/cpu"
)

func isAMD() bool

func assemblyFamilies() []family {
	var all []family
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		all = append(all, avx512)
	}
	if len(all) > 0 && cpu.X86.HasAVX512BF16 && cpu.X86.HasAVX512BW {
		bf16 := avx512
		bf16.name = "avx512-bf16"
		bf16.pairs = true
		all = append(all, bf16)
		// Only AMD's cores are known to multiply pairs as fast as floats.
		if isAMD() {
			slices.Reverse(all)
		}
	}
	return append(all, avx2)
}

func wide() bool { return active.lanes == avx512.lanes }

func tileKernel(key int, args *tileArgs) {
	if wide() {
		avx512Tile(key, args)
	} else {
		avx2Tile(key, args)
	}
}

func applyKernel(op operation, args *applyArgs) {
	if wide() {
		avx512Apply(op, args)
	} else {
		avx2Apply(op, args)
	}
}

func dotsKernel(args *dotsArgs) {
	if wide() {
		avx512Dots(args)
	} else {
		avx2Dots(args)
	}
}

func transposeKernel(args *transposeArgs) {
	if wide() {
		avx512Transpose(args)
	} else {
		avx2Transpose(args)
	}
}

func bytesKernel(args *bytesArgs) {
	if wide() {
		avx512Bytes(args)
	} else {
		avx2Bytes(args)
	}
}

func finiteKernel(args *finiteArgs) {
	if wide() {
		avx512Finite(args)
	} else {
		avx2Finite(args)
	}
}

func prefetchKernel(args *prefetchArgs) {
	if wide() {
		avx512Prefetch(args)
	} else {
		avx2Prefetch(args)
	}
}

func pairTileKernel(key int, args *tileArgs) { bf16Tile(key, args) }
func pairKernel(args *pairArgs)              { bf16Pair(args) }
