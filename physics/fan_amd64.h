// The body of castByFour and castByEight. Their files name the vector registers, and define COMPARE,
// which sets a lane of a mask to all ones where it holds, and BLEND, which may destroy its mask.

#define RAY AX
#define FAN BX
#define FIRST DI
#define TARGET SI
#define REMAINING CX

// Predicates of VCMPPD. Those that start with NOT also hold for a NaN.
#define LESS $0x11
#define AT_MOST $0x12
#define NOT_ABOVE $0x1a
#define ABOVE $0x1e

	MOVQ         f+0(FP), FAN
	MOVQ         ray+8(FP), RAY
	XORQ         FIRST, FIRST
	VBROADCASTSD constants<>+0(SB), TINY
	VXORPD       ZERO, ZERO, ZERO

rays:
	MOVQ targets_base+16(FP), TARGET
	MOVQ targets_len+24(FP), REMAINING

	// direction := ray.Direction.Rotate(turn), with AWAY and AHEAD on loan
	MOVQ         Fan_turnX(FAN), DX
	VMOVUPD      (DX)(FIRST*8), T2
	MOVQ         Fan_turnY(FAN), DX
	VMOVUPD      (DX)(FIRST*8), AWAY
	VBROADCASTSD Ray_Direction(RAY), T0
	VBROADCASTSD Ray_Direction+8(RAY), T1
	VMULPD       T2, T0, DIR_X
	VMULPD       AWAY, T1, AHEAD
	VSUBPD       AHEAD, DIR_X, DIR_X
	VMULPD       AWAY, T0, DIR_Y
	VMULPD       T2, T1, AHEAD
	VADDPD       AHEAD, DIR_Y, DIR_Y

	VBROADCASTSD Ray_Length(RAY), BEST
	VXORPD       HIT, HIT, HIT

next:
	// d := geom.V(t.along.Dot(direction), t.up.Dot(direction))
	VBROADCASTSD target_along(TARGET), T0
	VBROADCASTSD target_along+8(TARGET), T1
	VMULPD       DIR_X, T0, T0
	VMULPD       DIR_Y, T1, T1
	VADDPD       T1, T0, D_X
	VBROADCASTSD target_up(TARGET), T0
	VBROADCASTSD target_up+8(TARGET), T1
	VMULPD       DIR_X, T0, T0
	VMULPD       DIR_Y, T1, T1
	VADDPD       T1, T0, D_Y

	// travel := t.gap / d.Y, or 0 unless d.Y > tiny; away := t.gap > 0 && !(d.Y > tiny)
	VBROADCASTSD target_gap(TARGET), T0
	VDIVPD       D_Y, T0, TRAVEL
	COMPARE(NOT_ABOVE, TINY, D_Y, T1)
	VANDNPD      TRAVEL, T1, TRAVEL
	COMPARE(ABOVE, ZERO, T0, FLAT)
	VANDPD       T1, FLAT, AWAY

	// arrival := travel * d.X; nearest.X = clamp(arrival, t.left, t.right)
	VMULPD       D_X, TRAVEL, T2
	VBROADCASTSD target_left(TARGET), T0
	VBROADCASTSD target_right(TARGET), T1
	VMAXPD       T2, T0, NEAREST
	VMINPD       NEAREST, T1, NEAREST

	// flat := t.gap > 0 && math.Abs(nearest.X-arrival) <= tiny
	VSUBPD T2, NEAREST, T0
	VPSLLQ $1, T0, T0
	VPSRLQ $1, T0, T0
	COMPARE(AT_MOST, TINY, T0, T0)
	VANDPD T0, FLAT, FLAT

	// ahead, aside := nearest.Dot(d), nearest.Cross(d)
	VBROADCASTSD target_height(TARGET), T0
	VMULPD       D_X, NEAREST, AHEAD
	VMULPD       D_Y, T0, T1
	VADDPD       T1, AHEAD, AHEAD
	VMULPD       D_Y, NEAREST, T1
	VMULPD       D_X, T0, T0
	VSUBPD       T0, T1, T1

	// distance := positive(ahead - math.Sqrt(t.radiusSquared - aside*aside)), where NaN is a miss
	VBROADCASTSD target_radiusSquared(TARGET), T0
	VMULPD       T1, T1, T1
	VSUBPD       T1, T0, T0
	VSQRTPD      T0, T0
	VSUBPD       T0, AHEAD, T0
	VMAXPD       T0, ZERO, T0

	// A miss unless ahead > t.heading; travel if flat; a miss if away. A mask of ones is a NaN.
	VBROADCASTSD target_heading(TARGET), T1
	COMPARE(NOT_ABOVE, T1, AHEAD, T1)
	VORPD        T1, T0, T0
	BLEND(FLAT, TRAVEL, T0, T0)
	VORPD        AWAY, T0, T0

	// if distance < best { hit, best = t.number, distance }
	VBROADCASTSD target_number(TARGET), T2
	COMPARE(LESS, BEST, T0, T1)
	VMINPD       BEST, T0, BEST
	BLEND(T1, T2, HIT, HIT)

	ADDQ $target__size, TARGET
	DECQ REMAINING
	JNZ  next

	// fraction := best / ray.Length, or 1 if hit == 0
	VBROADCASTSD Ray_Length(RAY), T0
	VBROADCASTSD constants<>+8(SB), T1
	COMPARE(LESS, T0, BEST, T2)
	VDIVPD       T0, BEST, BEST
	BLEND(T2, BEST, T1, BEST)
	MOVQ         Fan_Fractions(FAN), DX
	VMOVUPD      BEST, (DX)(FIRST*8)
	MOVQ         Fan_Hits(FAN), DX
	VMOVUPD      HIT, (DX)(FIRST*8)

	ADDQ $LANES, FIRST
	CMPQ FIRST, (Fan_Hits+8)(FAN)
	JLT  rays
	VZEROUPPER
	RET

DATA constants<>+0(SB)/8, $1e-9 // tiny
DATA constants<>+8(SB)/8, $1.0
GLOBL constants<>(SB), RODATA|NOPTR, $16
