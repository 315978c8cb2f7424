package kernel

import "golang.org/x/sys/cpu"

func assemblyFamilies() []family {
	var all []family
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		all = append(all, avx512)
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
