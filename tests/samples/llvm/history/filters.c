/* Look-alike loops, and helpers that are inlined with constants, to mislead a history. */
struct reader { const unsigned char *at, *end; int failed; };
const char *reason;

static int fail(const char *why) { reason = why; return 0; }

static int next(struct reader *r) {
  if (r->at < r->end) return *r->at++;
  r->failed = 1;
  return fail("short");
}

static int next_pair(struct reader *r) { int high = next(r); return high << 8 | next(r); }

static int clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

void filter(int kind, int count, int stride, const unsigned char *row, unsigned char *restrict out) {
  switch (kind) {
  case 0: for (int i = 0; i < count; i++) out[i] = row[i] - row[i - 1]; break;
  case 1: for (int i = 0; i < count; i++) out[i] = row[i] - row[i - stride]; break;
  case 2: for (int i = 0; i < count; i++) out[i] = row[i] - (row[i - 1] + row[i - stride]) / 2; break;
  case 3: for (int i = 0; i < count; i++) out[i] = clamp(row[i] + row[i - stride] - row[i - 1]); break;
  }
}

int header(struct reader *r, short *sizes) {
  if (next_pair(r) != 0x4d42) return fail("magic");
  for (int i = 0; i < 3; i++) sizes[i] = next_pair(r);
  int total = 0, left = next(r);
  while (left > 7) { total += next(r) * left; left -= 8; }
  if (r->failed) return fail("header");
  return total;
}
