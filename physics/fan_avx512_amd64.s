//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define LANES 8
#define COMPARE(predicate, b, a, mask) VCMPPD predicate, b, a, K1; VPMOVM2Q K1, mask
#define BLEND(mask, yes, no, to) VPTERNLOGQ $0xca, no, yes, mask; VMOVAPD mask, to

#define T0 Z0
#define T1 Z1
#define T2 Z2
#define AWAY Z3
#define AHEAD Z4
#define FLAT Z5
#define NEAREST Z6
#define TRAVEL Z7
#define D_Y Z8
#define D_X Z9
#define ZERO Z10
#define TINY Z11
#define HIT Z12
#define BEST Z13
#define DIR_Y Z14
#define DIR_X Z15

// func castByEight(f *Fan, ray *Ray, targets []target)
TEXT ·castByEight(SB), NOSPLIT, $0-40
#include "fan_amd64.h"
