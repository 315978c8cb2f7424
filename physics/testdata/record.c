// Records what Chipmunk2D 7 does, one file for each scene, into the current folder:
//
//   gcc -O2 -o /tmp/record record.c -lchipmunk -lm && (cd traces && /tmp/record)
//
// Each line of a trace is a word and some numbers. It either builds the scene or states a result,
// so chipmunk_test.go can replay it with no second copy of the scenes.
#include <chipmunk/chipmunk.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { VERSION = 1, MOST = 64 };
static const double DT = 0.02, SLOP = 0.01;

static FILE *out;
static cpSpace *space;
static cpBody *bodies[MOST];
static cpShape *shapes[MOST];
static int body_count, shape_count, begins, separates;
static double elasticity, friction; // of the shapes added next
static uint64_t seed;

static void line(const char *word, int count, const double *numbers) {
  fputs(word, out);
  for (int i = 0; i < count; i++) fprintf(out, " %.13g", numbers[i]);
  fputc('\n', out);
}
#define LINE(word, ...) line(word, sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__})

// Multiples of 1/1024 print exactly.
static double draw(double low, double high) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return round((low + (high - low) * (seed >> 11) * 0x1p-53) * 1024) / 1024;
}

static cpVect draw_point(double range) {
  double x = draw(-range, range);
  return cpv(x, draw(-range, range));
}

static cpBool on_begin(cpArbiter *arbiter, cpSpace *in, void *data) { return begins++, cpTrue; }
static void on_separate(cpArbiter *arbiter, cpSpace *in, void *data) { separates++; }

static void scene(const char *name, double gravity, double damping, int iterations) {
  char path[64];
  snprintf(path, sizeof path, "%s.txt", name);
  if (out) fclose(out);
  if (!(out = fopen(path, "w"))) perror(path), exit(1);
  space = cpSpaceNew();
  cpSpaceSetGravity(space, cpv(0, gravity));
  cpSpaceSetDamping(space, damping);
  cpSpaceSetIterations(space, iterations);
  cpSpaceSetCollisionSlop(space, SLOP);
  cpSpaceSetCollisionBias(space, pow(0.9, 60)); // the default, which the library rounds to a float
  cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(space);
  handler->beginFunc = on_begin;
  handler->separateFunc = on_separate;
  bodies[0] = cpSpaceGetStaticBody(space);
  body_count = seed = 1;
  elasticity = friction = shape_count = begins = separates = 0;
  LINE("space", VERSION, gravity, damping, iterations, SLOP);
}

// A mass of 0 makes a kinematic body.
static int body(double mass, double moment, cpVect at, double angle, cpVect velocity, double spin) {
  cpBody *b = cpSpaceAddBody(space, mass ? cpBodyNew(mass, moment) : cpBodyNewKinematic());
  cpBodySetPosition(b, at);
  cpBodySetAngle(b, angle);
  cpBodySetVelocity(b, velocity);
  cpBodySetAngularVelocity(b, spin);
  LINE("body", mass, moment, at.x, at.y, angle, velocity.x, velocity.y, spin);
  bodies[body_count] = b;
  return body_count++;
}

static void shape(int on, double radius, int count, const cpVect *v) {
  cpShape *s = count == 1   ? cpCircleShapeNew(bodies[on], radius, v[0])
               : count == 2 ? cpSegmentShapeNew(bodies[on], v[0], v[1], radius)
                            : cpPolyShapeNew(bodies[on], count, v, cpTransformIdentity, radius);
  cpShapeSetElasticity(s, elasticity);
  cpShapeSetFriction(s, friction);
  shapes[shape_count++] = cpSpaceAddShape(space, s);
  double numbers[MOST] = {on, elasticity, friction, radius};
  for (int i = 0; i < count; i++) numbers[4 + 2 * i] = v[i].x, numbers[5 + 2 * i] = v[i].y;
  line("shape", 4 + 2 * count, numbers);
}

static void circle(int on, double radius) { shape(on, radius, 1, &cpvzero); }
static void segment(int on, cpVect a, cpVect b, double radius) { shape(on, radius, 2, (cpVect[]){a, b}); }
static void box(int on, double x, double y) { shape(on, 0, 4, (cpVect[]){{-x, -y}, {x, -y}, {x, y}, {-x, y}}); }
static void ground(void) { segment(0, cpv(-30, 0), cpv(30, 0), 0); }

static cpConstraint *joint(cpConstraint *c) {
  cpConstraintSetErrorBias(c, pow(0.9, 60));
  return cpSpaceAddConstraint(space, c);
}

static void pin(int a, int b, cpVect on_a, cpVect on_b) {
  joint(cpPinJointNew(bodies[a], bodies[b], on_a, on_b));
  LINE("pin", a, b, on_a.x, on_a.y, on_b.x, on_b.y);
}

static void pivot(int a, int b, cpVect at) {
  joint(cpPivotJointNew(bodies[a], bodies[b], at));
  LINE("pivot", a, b, at.x, at.y);
}

static void groove(int a, int b, cpVect from, cpVect to, cpVect on_b) {
  joint(cpGrooveJointNew(bodies[a], bodies[b], from, to, on_b));
  LINE("groove", a, b, from.x, from.y, to.x, to.y, on_b.x, on_b.y);
}

static void spring(int a, int b, cpVect on_b, double length, double stiffness, double damping) {
  joint(cpDampedSpringNew(bodies[a], bodies[b], cpvzero, on_b, length, stiffness, damping));
  LINE("spring", a, b, on_b.x, on_b.y, length, stiffness, damping);
}

static void motor(int a, int b, double rate, double most) {
  cpConstraintSetMaxForce(joint(cpSimpleMotorNew(bodies[a], bodies[b], rate)), most);
  LINE("motor", a, b, rate, most);
}

static void slide(int a, int b, cpVect on_b, double least, double most) {
  joint(cpSlideJointNew(bodies[a], bodies[b], cpvzero, on_b, least, most));
  LINE("slide", a, b, on_b.x, on_b.y, least, most);
}

static void rotary_limit(int a, int b, double least, double most, double strongest) {
  cpConstraintSetMaxForce(joint(cpRotaryLimitJointNew(bodies[a], bodies[b], least, most)), strongest);
  LINE("rotary-limit", a, b, least, most, strongest);
}

static void rotary_spring(int a, int b, double angle, double stiffness, double damping) {
  joint(cpDampedRotarySpringNew(bodies[a], bodies[b], angle, stiffness, damping));
  LINE("rotary-spring", a, b, angle, stiffness, damping);
}

// Sets that of the shape added last.
static void surface_velocity(cpVect v) {
  cpShapeSetSurfaceVelocity(shapes[shape_count - 1], v);
  LINE("surface", v.x, v.y);
}

// Takes samples of every body, ten steps apart.
static void run(int samples) {
  while (samples--) {
    for (int i = 0; i < 10; i++) cpSpaceStep(space, DT);
    LINE("step", 10, DT);
    for (int i = 1; i < body_count; i++) {
      cpVect p = cpBodyGetPosition(bodies[i]), v = cpBodyGetVelocity(bodies[i]);
      LINE("state", i, p.x, p.y, cpBodyGetAngle(bodies[i]), v.x, v.y, cpBodyGetAngularVelocity(bodies[i]));
    }
  }
}

static void events(void) { LINE("events", begins, separates); }

static void collisions(void) {
  scene("bounce", 0, 1, 10); // pairs of players, from head-on to glancing
  elasticity = 1;
  for (int i = 0; i < 8; i++) {
    circle(body(i % 2 ? 100 : 10, INFINITY, cpv(-3.03, 100 * i), 0, cpv(4 + i, 0), 0), 0.5);
    circle(body(10, INFINITY, cpv(3, 100 * i + 0.125 * i), 0, cpv(-11.5, 0), 0), 0.5);
  }
  run(4), events();

  scene("arena", 0, 0.875, 10);
  elasticity = 0.75;
  cpVect corners[] = {{-4, -4}, {4, -4}, {4, 4}, {-4, 4}};
  for (int i = 0; i < 4; i++) segment(0, corners[i], corners[(i + 1) % 4], 0.25);
  circle(0, 0.5);
  elasticity = 1;
  circle(body(10, INFINITY, cpv(-2, 3), 0, cpv(9, -5), 0), 0.5);
  circle(body(100, INFINITY, cpv(2, 3), 0, cpv(-4, -7), 0), 0.5);
  run(30), events();

  scene("spin", -10, 1, 10); // a spinning ball bounces, then rolls
  elasticity = 0.75, friction = 0.75;
  ground();
  circle(body(2, 0.25, cpv(0, 3), 0, cpv(1, 0), 12), 0.5);
  run(20), events();

  scene("tumble", -10, 1, 50); // a box, a capsule and a rounded triangle land on a corner
  elasticity = 0.5, friction = 0.75;
  ground();
  box(body(1, 0.25, cpv(-10, 2), 0.5, cpv(1, 0), 1), 0.75, 0.5);
  segment(body(1, 0.5, cpv(0, 2), 0.75, cpvzero, 0), cpv(-1, 0), cpv(1, 0), 0.375);
  shape(body(1, 0.5, cpv(10, 2), 0.25, cpvzero, -1), 0.125, 3, (cpVect[]){{-1, -0.5}, {1, -0.5}, {0, 1}});
  run(20);

  scene("paddle", 0, 1, 10);
  elasticity = 0.875, friction = 0.5;
  box(body(0, 0, cpvzero, 0, cpv(1, 0), 1), 0.25, 2);
  circle(body(1, 0.125, cpv(3, 0.5), 0, cpv(-3, 0), 0), 0.5);
  run(10), events();
}

static void slides_and_stacks(void) {
  scene("slide", -10, 1, 50); // on a slope of 1 in 2: a box that slides, one that grips, and a wheel
  friction = 1;
  segment(0, cpv(-40, 20), cpv(40, -20), 0);
  for (int i = 0; i < 2; i++) {
    friction = i ? 0.75 : 0.25;
    box(body(1, 0.25, cpv(-20 * i, 10 * i + 0.55), -0.4636476, cpvzero, 0), 0.75, 0.5);
  }
  circle(body(1, 0.125, cpv(4, -1.45), 0, cpvzero, 0), 0.5);
  run(15), events();

  scene("belt", -10, 1, 50); // a box and a wheel ride a belt, and a box with tracks drives against it
  friction = 0.75;
  ground();
  surface_velocity(cpv(2, 1));
  box(body(1, 0.25, cpv(-10, 0.5625), 0, cpvzero, 0), 0.75, 0.5);
  circle(body(1, 0.125, cpv(0, 0.5625), 0, cpvzero, 0), 0.5);
  box(body(1, 0.25, cpv(10, 0.5625), 0, cpvzero, 0), 0.75, 0.5);
  surface_velocity(cpv(3, 0));
  run(10);

  scene("stack", -10, 1, 500); // at 30 passes, Chipmunk's stack slowly leans over
  friction = 0.75;
  ground();
  for (int i = 0; i < 6; i++) box(body(1, 0.1875, cpv(0.0625 * (i % 2), 0.515625 + 1.03125 * i), 0, cpvzero, 0), 0.5, 0.5);
  run(20);

  scene("pyramid", -10, 1, 30);
  friction = 0.75;
  ground();
  for (int row = 0; row < 5; row++)
    for (int i = row; i < 5; i++)
      box(body(1, 0.1875, cpv(1.125 * i - 0.5625 * row, 0.515625 + 1.03125 * row), 0, cpvzero, 0), 0.5, 0.5);
  run(10);
}

static void joints(void) {
  scene("pendulum", -10, 1, 10);
  pin(0, body(1, 0.5, cpv(2, 0), 0, cpvzero, 0), cpvzero, cpv(0.25, 0.25));
  run(25);

  scene("chain", -10, 1, 10);
  for (int i = 0; i < 3; i++) pivot(i, body(1, 0.125, cpv(i + 0.5, 0), 0, cpvzero, 0), cpv(i, 0));
  run(15);

  scene("groove", -10, 1, 10); // a bead runs to the end of a swinging rail
  pivot(0, body(4, 6, cpvzero, 0.25, cpvzero, 0), cpv(0, 0.5));
  groove(1, body(1, 0.25, cpv(0.5, -0.125), 0, cpvzero, 0), cpv(-2, 0), cpv(2, 0), cpv(0, 0.25));
  run(15);

  scene("spring", -10, 1, 10);
  spring(0, body(1, 0.5, cpv(1, -2), 0, cpvzero, 0), cpv(0.25, 0), 1.5, 30, 0.5);
  spring(1, body(2, 0.5, cpv(2, -3), 0, cpvzero, 0), cpvzero, 1, 50, 2);
  run(20);

  scene("motor", -10, 1, 10); // one arm is driven round, and one is too heavy for its motor
  for (int i = 0; i < 2; i++) {
    int arm = body(1 + 3 * i, 0.5, cpv(1, 0), 0, cpvzero, 0);
    pivot(0, arm, cpvzero);
    motor(0, arm, -2, 15);
  }
  run(20);

  scene("rope", -10, 1, 10); // two weights on slides, thrown so that both bounds are met
  slide(0, body(1, 0.5, cpv(1, 1), 0, cpv(-2, -1), 0), cpv(0.25, 0), 1, 2);
  slide(1, body(2, 0.5, cpv(2, 1), 0, cpv(0, 3), 1), cpv(0, 0.25), 0, 1.5);
  run(20);

  scene("knee", -10, 1, 10); // a leg of two limited joints swings, and an arm is too heavy for its limit
  for (int i = 0; i < 2; i++) {
    pivot(i, body(1, 0.125, cpv(i + 0.5, 0), 0, cpv(0, 6 * i), 0), cpv(i, 0));
    rotary_limit(i, i + 1, -1.75 + 1.5 * i, 0.25, INFINITY);
  }
  pivot(0, body(4, 0.5, cpv(11, 0), 0, cpvzero, 0), cpv(10, 0));
  rotary_limit(0, 3, -0.25, 0.25, 25);
  run(20);

  scene("twist", -10, 1, 10); // a plank of two parts, held out by rotary springs
  for (int i = 0; i < 2; i++) {
    pivot(i, body(1, 0.125, cpv(i + 0.5, 0), 0, cpvzero, 0), cpv(i, 0));
    rotary_spring(i, i + 1, 0.25 - 0.75 * i, 30, 0.5);
  }
  run(20);
}

static void scatter(int count, double range) {
  for (int i = 0; i < count; i++) {
    cpVect at = draw_point(range), v[6];
    int on = body(0, 0, at, draw(-3, 3), cpvzero, 0), corners = (int[]){1, 2, 3, 6}[i % 4];
    for (int k = 0; k < corners; k++) v[k] = draw_point(1.5);
    shape(on, i % 4 && i % 3 == 0 ? 0 : draw(0.125, 0.5), corners, v);
  }
}

static void queries(void) {
  scene("overlaps", 0, 1, 10);
  scatter(48, 5);
  LINE("step", 1, DT);
  for (int a = 0; a < shape_count; a++)
    for (int b = a + 1; b < shape_count; b++) {
      cpContactPointSet set = cpShapesCollide(shapes[a], shapes[b]);
      if (!set.count) continue;
      double depth = -INFINITY;
      for (int i = 0; i < set.count; i++) depth = fmax(depth, cpvdot(cpvsub(set.points[i].pointA, set.points[i].pointB), set.normal));
      // Against a circle, Chipmunk puts a rounded polygon's point one radius inside it instead of outside.
      if (a % 4 == 0 && b % 4 > 1) depth += 2 * cpPolyShapeGetRadius(shapes[b]);
      if (b % 4 == 0 && a % 4 > 1) depth += 2 * cpPolyShapeGetRadius(shapes[a]);
      LINE("contact", a + 1, b + 1, set.normal.x, set.normal.y, depth);
    }

  scene("queries", 0, 1, 10);
  scatter(40, 12);
  for (int n = 0; n < 200; n++) {
    cpVect p = draw_point(14), to = draw_point(14);
    cpPointQueryInfo near;
    cpSpacePointQueryNearest(space, p, INFINITY, CP_SHAPE_FILTER_ALL, &near);
    double radius = n % 2 ? draw(0, 0.75) : 0;
    // Shape by shape, because the space's own query loses grazing thick rays.
    cpSegmentQueryInfo first = {NULL, to, cpvzero, 1}, hit;
    cpBB bounds = cpBBNewForExtents(p, 2, 1);
    int nearest = -1, struck = -1;
    double boxed = 0; // a bit for each shape
    for (int i = 0; i < shape_count; i++) {
      if (shapes[i] == near.shape) nearest = i;
      if (cpShapeSegmentQuery(shapes[i], p, to, radius, &hit) && hit.alpha < first.alpha) first = hit, struck = i;
      if (cpBBIntersects(bounds, cpShapeGetBB(shapes[i]))) boxed += ldexp(1, i);
    }
    LINE("nearest", p.x, p.y, nearest, near.distance, near.point.x, near.point.y);
    LINE("box", bounds.l, bounds.b, bounds.r, bounds.t, boxed);
    if (near.distance > radius) // a ray that starts in a shape follows a different rule here
      LINE("ray", p.x, p.y, to.x, to.y, radius, struck, first.alpha, first.point.x, first.point.y, first.normal.x, first.normal.y);
  }
}

int main(void) {
  collisions();
  slides_and_stacks();
  joints();
  queries();
  return fclose(out) != 0;
}
