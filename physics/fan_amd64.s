//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define RAY AX
#define TARGET SI
#define REMAINING CX

// Each holds four rays.
#define DIR_X Y15
#define DIR_Y Y14
#define BEST Y13
#define SHAPE Y12
#define TINY Y11
#define ZERO Y10
#define D_X Y9
#define D_Y Y8
#define TRAVEL Y7
#define NEAREST Y6
#define FLAT Y5
#define AHEAD Y4
#define AWAY Y3

// Predicates of VCMPPD. Those that start with NOT also hold for a NaN.
#define LESS $0x11
#define AT_MOST $0x12
#define NOT_ABOVE $0x1a
#define ABOVE $0x1e

DATA constants<>+0(SB)/8, $1e-9 // tiny
DATA constants<>+8(SB)/8, $1.0
GLOBL constants<>(SB), RODATA|NOPTR, $16

// func castFour(ray *Ray, targets []target, turns *[4]geom.Vec, out *fourHits)
TEXT ·castFour(SB), NOSPLIT, $0-48
	MOVQ ray+0(FP), RAY
	MOVQ targets_base+8(FP), TARGET
	MOVQ targets_len+16(FP), REMAINING
	MOVQ turns+32(FP), DX

	// direction := ray.Direction.Rotate(turn)
	VMOVUPD      (DX), X0
	VMOVUPD      16(DX), X1
	VINSERTF128  $1, 32(DX), Y0, Y0
	VINSERTF128  $1, 48(DX), Y1, Y1
	VUNPCKLPD    Y1, Y0, Y2
	VUNPCKHPD    Y1, Y0, Y3
	VBROADCASTSD Ray_Direction(RAY), Y0
	VBROADCASTSD Ray_Direction+8(RAY), Y1
	VMULPD       Y2, Y0, DIR_X
	VMULPD       Y3, Y1, Y4
	VSUBPD       Y4, DIR_X, DIR_X
	VMULPD       Y3, Y0, DIR_Y
	VMULPD       Y2, Y1, Y4
	VADDPD       Y4, DIR_Y, DIR_Y

	VBROADCASTSD Ray_Length(RAY), BEST
	VBROADCASTSD constants<>+0(SB), TINY
	VXORPD       SHAPE, SHAPE, SHAPE
	VXORPD       ZERO, ZERO, ZERO

next:
	// d := geom.V(t.along.Dot(direction), t.up.Dot(direction))
	VBROADCASTSD target_along(TARGET), Y0
	VBROADCASTSD target_along+8(TARGET), Y1
	VMULPD       DIR_X, Y0, Y0
	VMULPD       DIR_Y, Y1, Y1
	VADDPD       Y1, Y0, D_X
	VBROADCASTSD target_up(TARGET), Y0
	VBROADCASTSD target_up+8(TARGET), Y1
	VMULPD       DIR_X, Y0, Y0
	VMULPD       DIR_Y, Y1, Y1
	VADDPD       Y1, Y0, D_Y

	// travel := t.gap / d.Y, or 0 unless d.Y > tiny; away := t.gap > 0 && !(d.Y > tiny)
	VBROADCASTSD target_gap(TARGET), Y0
	VDIVPD       D_Y, Y0, TRAVEL
	VCMPPD       NOT_ABOVE, TINY, D_Y, Y1
	VANDNPD      TRAVEL, Y1, TRAVEL
	VCMPPD       ABOVE, ZERO, Y0, FLAT
	VANDPD       Y1, FLAT, AWAY

	// arrival := travel * d.X; nearest.X = clamp(arrival, t.left, t.right)
	VMULPD       D_X, TRAVEL, Y2
	VBROADCASTSD target_left(TARGET), Y0
	VBROADCASTSD target_right(TARGET), Y1
	VMAXPD       Y2, Y0, NEAREST
	VMINPD       NEAREST, Y1, NEAREST

	// flat := t.gap > 0 && math.Abs(nearest.X-arrival) <= tiny
	VSUBPD Y2, NEAREST, Y0
	VPSLLQ $1, Y0, Y0
	VPSRLQ $1, Y0, Y0
	VCMPPD AT_MOST, TINY, Y0, Y0
	VANDPD Y0, FLAT, FLAT

	// ahead, aside := nearest.Dot(d), nearest.Cross(d)
	VBROADCASTSD target_height(TARGET), Y0
	VMULPD       D_X, NEAREST, AHEAD
	VMULPD       D_Y, Y0, Y1
	VADDPD       Y1, AHEAD, AHEAD
	VMULPD       D_Y, NEAREST, Y1
	VMULPD       D_X, Y0, Y0
	VSUBPD       Y0, Y1, Y1

	// distance := positive(ahead - math.Sqrt(t.radiusSquared - aside*aside)), where NaN is a miss
	VBROADCASTSD target_radiusSquared(TARGET), Y0
	VMULPD       Y1, Y1, Y1
	VSUBPD       Y1, Y0, Y0
	VSQRTPD      Y0, Y0
	VSUBPD       Y0, AHEAD, Y0
	VMAXPD       Y0, ZERO, Y0

	// A miss unless ahead > t.heading; travel if flat; a miss if away. A mask of ones is a NaN.
	VBROADCASTSD target_heading(TARGET), Y1
	VCMPPD       NOT_ABOVE, Y1, AHEAD, Y1
	VORPD        Y1, Y0, Y0
	VBLENDVPD    FLAT, TRAVEL, Y0, Y0
	VORPD        AWAY, Y0, Y0

	// if distance < best { shape, best = t.shape, distance }
	VBROADCASTSD target_shape(TARGET), Y2
	VCMPPD       LESS, BEST, Y0, Y1
	VMINPD       BEST, Y0, BEST
	VBLENDVPD    Y1, Y2, SHAPE, SHAPE

	ADDQ $target__size, TARGET
	DECQ REMAINING
	JNZ  next

	// fraction := best / ray.Length, or 1 if shape == nil
	VBROADCASTSD Ray_Length(RAY), Y0
	VBROADCASTSD constants<>+8(SB), Y1
	VDIVPD       Y0, BEST, BEST
	VPCMPEQQ     ZERO, SHAPE, Y0
	VBLENDVPD    Y0, Y1, BEST, BEST
	MOVQ         out+40(FP), DX
	VMOVUPD      BEST, fourHits_fractions(DX)
	VMOVUPD      SHAPE, fourHits_shapes(DX)
	VZEROUPPER
	RET
