// Times Chipmunk2D on a pile of touching bodies: the work of BenchmarkPile in package physics.
//   gcc -O2 chipmunk_pile.c -lchipmunk -lm && ./a.out 1000 circles
// The last line of output is one JSON object. Debian's build of the library prints a notice before it.
#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROWS = 20, STEPS = 100 };

static void run(cpSpace *space) {
  for (int i = 0; i < STEPS; i++) cpSpaceStep(space, 0.02);
}

static void count_contact(cpBody *body, cpArbiter *arbiter, void *count) { ++*(long *)count; }
static void count_contacts(cpBody *body, void *count) { cpBodyEachArbiter(body, count_contact, count); }

int main(int argc, char **argv) {
  int count = argc > 1 ? atoi(argv[1]) : 1000;
  const char *kind = argc > 2 ? argv[2] : "circles";
  int boxes = !strcmp(kind, "boxes"), columns = count / ROWS;
  if (columns < 1 || (!boxes && strcmp(kind, "circles"))) {
    fprintf(stderr, "usage: %s [BODIES, at least %d] [circles|boxes]\n", argv[0], ROWS);
    return 2;
  }

  cpSpace *space = cpSpaceNew();
  cpSpaceSetGravity(space, cpv(0, -10));
  cpSpaceSetCollisionSlop(space, 0.01);
  cpBody *ground = cpSpaceGetStaticBody(space);
  cpVect corners[] = {{0, 40}, {0, 0}, {columns + 0.5, 0}, {columns + 0.5, 40}};
  for (int i = 0; i < 3; i++)
    cpShapeSetFriction(cpSpaceAddShape(space, cpSegmentShapeNew(ground, corners[i], corners[i + 1], 0)), 0.7);
  for (int i = 0; i < count; i++) {
    int row = i / columns, column = i % columns;
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, 0.15));
    cpBodySetPosition(body, cpv(column + 0.5 + row % 2 / 2.0, row + 0.5));
    cpShape *shape = boxes ? cpBoxShapeNew(body, 0.95, 1, 0) : cpCircleShapeNew(body, 0.5, cpvzero);
    cpShapeSetFriction(cpSpaceAddShape(space, shape), 0.7);
  }

  run(space); // to settle
  clock_t start = clock();
  run(space);
  double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;

  long ends = 0;
  cpSpaceEachBody(space, count_contacts, &ends);
  count_contacts(ground, &ends);
  printf("{\"bodies\": %d, \"shape\": \"%s\", \"steps_per_s\": %.1f, \"contacts\": %ld}\n", count, kind, STEPS / seconds, ends / 2);
}
