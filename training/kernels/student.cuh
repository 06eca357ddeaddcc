// The engine's inputs (src/eval/features.rs), and the two sparse layers of its network with their gradients.
// ROWS, PATTERNS, GATE_ROWS, CHANNELS, MESSAGE and COPIES are defined by the caller.
enum { REACH = 5, RAY = 4 };

// For one point. `heard` numbers the points of each ray, or is -1 where there is no near point.
struct Inputs {
  int rows[10], gates[8][2], heard[8][RAY];
};
KERNEL inputs_size(int count, int *out) { EACH(i) out[i] = sizeof(Inputs); }

// `cells` lists the near points of all positions, and `numbers` gives each cell's place in that list.
KERNEL describe(int count, const Position *positions, const i64 *cells, const int *numbers, Inputs *out) {
  EACH(i) {
    const Position &position = positions[cells[i] / CELLS];
    int point = cells[i] % CELLS, own = mover(position.stones), table = position.rule == RENJU ? own : 0;
    Inputs &inputs = out[i];
    for (int side = 0; side < 2; side++) {
      int stone = 1 + (own ^ side), knights = 0;
      for (int d = 0; d < 4; d++) {
        int sides[2], rays[2];
        for (int up = 0; up < 2; up++) {
          int length = 0, bits = 0;
          for (; length < REACH; length++) {
            int found = content(position, along(point, d, (2 * up - 1) * (length + 1)));
            if (found && found != stone) break;
            bits |= (found != 0) << length;
          }
          sides[up] = (1 << length | bits) - 1;
          rays[up] = length < RAY ? 1 << length | bits : 1 << RAY | bits % (1 << RAY);
        }
        int low = sides[sides[0] > sides[1]], high = sides[0] + sides[1] - low;
        inputs.rows[2 * d + side] = table * ROWS + (2 * (d >= 2) + side) * PATTERNS + high * (high + 1) / 2 + low;
        for (int up = 0; up < 2; up++)
          inputs.gates[2 * d + up][side] = table * GATE_ROWS + ((side << RAY + 1 | rays[up]) << RAY + 1 | rays[!up]);
      }
      for (int leap = 0; leap < 8; leap++) {
        int across = (leap & 1 ? 1 : -1) * (1 + leap / 4), up = (leap & 2 ? 1 : -1) * (2 - leap / 4);
        int beside = along(point, 0, across);
        knights += beside != NO_POINT && content(position, along(beside, 1, up)) == stone;
      }
      inputs.rows[8 + side] = table * ROWS + 4 * PATTERNS + 9 * side + knights;
    }
    for (int ray = 0; ray < 8; ray++)
      for (int j = 0; j < RAY; j++) {
        int other = along(point, ray / 2, (ray % 2 * 2 - 1) * (j + 1));
        inputs.heard[ray][j] = other == NO_POINT ? -1 : numbers[cells[i] - point + other];
      }
  }
}

KERNEL embed(int count, const Inputs *inputs, const float *table, float *out) {
  EACH(i) {
    float sum = 0;
    for (int row : inputs[i / CHANNELS].rows) sum += table[row * CHANNELS + i % CHANNELS];
    out[i] = sum;
  }
}

// A table's gradient is gathered in COPIES parts, since a few rows are common enough for threads to queue at them.
KERNEL embed_backward(int count, const Inputs *inputs, const float *slopes, int size, float *d_table) {
  EACH(i) {
    float *copy = d_table + (u64)(i / CHANNELS % COPIES) * size + i % CHANNELS;
    if (slopes[i] != 0)
      for (int row : inputs[i / CHANNELS].rows) atomicAdd(copy + row * CHANNELS, slopes[i]);
  }
}

// A thread is one column of the gates: one number of a message, from the near or the far half of every ray.
enum { GATE = 2 * MESSAGE };
DEVICE float message(const float *messages, int point, int column) {
  return point < 0 ? 0 : messages[point * MESSAGE + column % MESSAGE];
}

KERNEL hear(int count, const Inputs *inputs, const float *gates, const float *messages, float *out) {
  EACH(i) {
    const Inputs &own = inputs[i / GATE];
    int column = i % GATE;
    float sum = 0;
    for (int ray = 0; ray < 8; ray++) {
      const int *from = own.heard[ray] + column / MESSAGE * 2, *rows = own.gates[ray];
      float gate = gates[rows[0] * GATE + column] + gates[rows[1] * GATE + column];
      sum += gate * (message(messages, from[0], column) + message(messages, from[1], column));
    }
    out[i] = sum;
  }
}

// A message of 0 has been clamped, so it needs no gradient.
KERNEL hear_backward(int count, const Inputs *inputs, const float *gates, const float *messages, const float *slopes,
                     int size, float *d_gates, float *d_messages) {
  EACH(i) {
    const Inputs &own = inputs[i / GATE];
    int column = i % GATE;
    float *copy = d_gates + (u64)(i / GATE % COPIES) * size + column;
    for (int ray = 0; ray < 8; ray++) {
      const int *from = own.heard[ray] + column / MESSAGE * 2, *rows = own.gates[ray];
      float gate = gates[rows[0] * GATE + column] + gates[rows[1] * GATE + column], sum = 0;
      for (int j = 0; j < 2; j++) {
        float said = message(messages, from[j], column);
        if (said != 0) atomicAdd(d_messages + from[j] * MESSAGE + column % MESSAGE, gate * slopes[i]);
        sum += said;
      }
      if (sum != 0)
        for (int side = 0; side < 2; side++) atomicAdd(copy + rows[side] * GATE, sum * slopes[i]);
    }
  }
}
