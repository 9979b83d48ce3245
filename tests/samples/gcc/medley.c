struct point { int x, y; const char *name; };
extern int printf(const char *, ...);
extern void fill(int *, int);
int total_2;

static int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

static __attribute__((noinline)) int scaled(int v, int by) { return v * by + total_2; }

int classify(struct point *p, int kind) {
  int table[8];
  fill(table, 8);
  switch (kind) {
  case 0: return clamp(p->x, 0, 255);
  case 1: printf("_1 = <bb 2> [a.c:1:2] %s\n", p->name); break;
  case 2: case 3: total_2 += table[p->y & 7]; break;
  case 7: goto out;
  default: return scaled(kind, 3);
  }
  p->y = scaled(p->x, 3);
out:
  return p->y;
}

long walk(const short *rows, int n, int m) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (rows[i * m + j] < 0) continue;
      sum += rows[i * m + j];
    }
  __asm__ volatile("nop\n\tnop" : "+r"(sum));
  return sum;
}
