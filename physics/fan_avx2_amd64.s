//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define LANES 4
#define COMPARE(predicate, b, a, mask) VCMPPD predicate, b, a, mask
#define BLEND(mask, yes, no, to) VBLENDVPD mask, yes, no, to

#define T0 Y0
#define T1 Y1
#define T2 Y2
#define AWAY Y3
#define AHEAD Y4
#define FLAT Y5
#define NEAREST Y6
#define TRAVEL Y7
#define D_Y Y8
#define D_X Y9
#define ZERO Y10
#define TINY Y11
#define HIT Y12
#define BEST Y13
#define DIR_Y Y14
#define DIR_X Y15

// func castByFour(f *Fan, ray *Ray, targets []target)
TEXT ·castByFour(SB), NOSPLIT, $0-40
#include "fan_amd64.h"
