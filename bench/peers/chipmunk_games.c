// Times Chipmunk2D on a world of tiles and on a walker: the work of BenchmarkGame in package physics.
//   gcc -O2 chipmunk_games.c -lchipmunk -lm && ./a.out tiles-1      (or tiles-50, or walker)
// The last line of output is one JSON object. Debian's build of the library prints a notice before it.
#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 200, HEIGHT = 50, MOST_RUNNERS = 50 };

static cpSpace *space;
static cpBody *runners[MOST_RUNNERS];
static int runner_count;
static cpConstraint *motors[4];

static int solid(int x, int y) {
  int border = x == 0 || x == WIDTH - 1 || y == HEIGHT - 1;
  int hill = y < 8 + x / 7 % 3;
  int ledge = y % 6 == 2 && (x + 3 * y) % 16 < 5;
  return border || hill || ledge;
}

static void build_tiles(int count) {
  cpSpaceSetGravity(space, cpv(0, -30));
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      if (solid(x, y)) cpSpaceAddShape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), cpBBNew(x, y, x + 1, y + 1), 0));
  for (int i = 0; i < count; i++) {
    cpBody *body = runners[runner_count++] = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
    cpBodySetPosition(body, cpv(20 + 3.25 * i, 12));
    cpSpaceAddShape(space, i % 2 ? cpCircleShapeNew(body, 0.4, cpvzero) : cpBoxShapeNew(body, 0.6, 0.9, 0));
  }
}

// Each runner speeds up toward its side, changes sides every four seconds, and jumps every two.
static void steer_runners(int step) {
  for (int i = 0; i < runner_count; i++) {
    int time = step + 37 * i;
    cpVect v = cpBodyGetVelocity(runners[i]);
    v.x += 0.1 * ((time / 200 % 2 ? -5 : 5) - v.x);
    if (time % 100 == 0) v.y = 12;
    cpBodySetVelocity(runners[i], v);
  }
}

static cpBody *limb(double mass, cpVect from, cpVect to, double radius) {
  cpBody *body = cpSpaceAddBody(space, cpBodyNew(mass, cpMomentForBox(mass, cpvdist(from, to), 2 * radius)));
  cpVect middle = cpvlerp(from, to, 0.5);
  cpBodySetPosition(body, middle);
  cpShape *shape = cpSpaceAddShape(space, cpSegmentShapeNew(body, cpvsub(from, middle), cpvsub(to, middle), radius));
  cpShapeSetFriction(shape, 1);
  cpShapeSetFilter(shape, cpShapeFilterNew(1, CP_ALL_CATEGORIES, CP_ALL_CATEGORIES));
  return body;
}

static cpConstraint *hinge(cpBody *a, cpBody *b, cpVect at, double least, double most) {
  cpSpaceAddConstraint(space, cpPivotJointNew(a, b, at));
  cpConstraint *motor = cpSpaceAddConstraint(space, cpSimpleMotorNew(a, b, 0));
  cpConstraintSetMaxForce(motor, 30);
  cpSpaceAddConstraint(space, cpRotaryLimitJointNew(a, b, least, most));
  return motor;
}

static void build_walker(void) {
  cpSpaceSetGravity(space, cpv(0, -10));
  cpShapeSetFriction(cpSpaceAddShape(space, cpSegmentShapeNew(cpSpaceGetStaticBody(space), cpv(-1e5, -1), cpv(1e5, -1), 1)), 1);
  cpVect hip = {0, 1.1}, knee = {0, 0.6}, foot = {0, 0.1};
  cpBody *torso = limb(4, cpv(-0.3, 1.25), cpv(0.3, 1.25), 0.25);
  for (int leg = 0; leg < 2; leg++) {
    cpBody *thigh = limb(1, hip, knee, 0.1), *shin = limb(1, knee, foot, 0.1);
    motors[2 * leg] = hinge(torso, thigh, hip, -0.8, 1.1);
    motors[2 * leg + 1] = hinge(thigh, shin, knee, -1.6, 0);
  }
}

// Each motor turns back at its own beat.
static void drive_motors(int step) {
  for (int i = 0; i < 4; i++) cpSimpleMotorSetRate(motors[i], step / (13 + 4 * i) % 2 ? 4 : -4);
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  int walker = !strcmp(name, "walker"), crowd = !strcmp(name, "tiles-50");
  if (!walker && !crowd && strcmp(name, "tiles-1")) {
    fprintf(stderr, "usage: %s tiles-1|tiles-50|walker\n", argv[0]);
    return 2;
  }
  space = cpSpaceNew();
  cpSpaceSetCollisionSlop(space, 0.01);
  if (walker) build_walker();
  else build_tiles(crowd ? MOST_RUNNERS : 1);

  int steps = crowd ? 20000 : 400000;
  clock_t start = clock();
  for (int step = 0; step < steps; step++) {
    if (walker) drive_motors(step);
    else steer_runners(step);
    cpSpaceStep(space, 0.02);
  }
  double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  printf("{\"world\": \"%s\", \"steps_per_s\": %.1f}\n", name, steps / seconds);
}
