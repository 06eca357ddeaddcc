// One search tree for each game: sequential halving at the root (Gumbel AlphaZero), and PUCT below it.
// EDGES is defined by the caller. A node whose every edge loses counts as lost, though it may have other stones.
enum { CONSIDERED = 8, TRIES = 3 };

// `value` and `status` are for the mover at the node that the edge leaves. At the root, `prior` is the logit plus noise.
struct Edge {
  int point, child, visits, status;
  float prior, value;
};
struct Node {
  int parent, edge, count, alive, status;
  float guess;
  Edge edges[EDGES];
  Position position;
};
KERNEL node_size(int count, int *out) { EACH(i) out[i] = sizeof(Node); }

// Proved results lie a little outside -1 to 1, so that they outrank estimates.
DEVICE float worth(const Edge &edge) { return edge.status == WIN ? 1.3f : edge.status == LOSS ? -1.3f : edge.value; }
DEVICE float root_score(const Node &root, int e, float weight) {
  return root.edges[e].prior + weight * (root.edges[e].visits ? worth(root.edges[e]) : root.guess);
}

DEVICE void expand(Node &node, const i64 *points, const float *priors, float guess) {
  node.count = 0, node.guess = guess;
  for (int e = 0; e < EDGES; e++)
    if (node.position.cells[points[e]] & ALLOWED) node.edges[node.count++] = {(int)points[e], 0, 0, OPEN, priors[e], 0};
}

// Takes the news at `node` up to the root. A node's value is the mean of its guess and its stones that do not lose.
DEVICE void back_up(Node *tree, Node *node, float value) {
  for (; node != tree; node = tree + node->parent) {
    Node &parent = tree[node->parent];
    Edge &edge = parent.edges[node->edge];
    bool flips = mover(parent.position.stones) != mover(node->position.stones);
    edge.visits++;
    edge.value = node->status != OPEN ? 0 : flips ? -value : value;
    edge.status = flips && (node->status == WIN || node->status == LOSS) ? WIN + LOSS - node->status : node->status;
    float sum = parent.guess, visits = 1;
    int lost = 0, open = 0;
    for (int e = 0; e < parent.count; e++) {
      const Edge &other = parent.edges[e];
      lost += other.status == LOSS, open += other.status == OPEN;
      if (other.status != LOSS) sum += other.visits * other.value, visits += other.visits;
    }
    parent.status = edge.status == WIN ? WIN : open ? OPEN : lost == parent.count ? LOSS : DRAW;
    value = sum / visits;
  }
}

// 8, 4 and 2 stones each get a third of the playouts. Returns -1 if every stone is proved.
DEVICE int choose_at_root(Node &root, int playout, int playouts, float weight) {
  while (ones(root.alive) > CONSIDERED >> 3 * playout / playouts) {
    int worst = lowest(root.alive);
    EACH_BIT(e, root.alive) if (root_score(root, e, weight) < root_score(root, worst, weight)) worst = e;
    root.alive ^= 1 << worst;
  }
  int best = -1, least = 1 << 30;
  for (int e = 0; e < root.count; e++) {
    int cost = root.edges[e].visits + (root.alive >> e & 1 ? 0 : 1 << 20);
    if (root.edges[e].status == OPEN && cost < least) least = cost, best = e;
  }
  return best;
}

DEVICE int choose(const Node &node) {
  float visits = 1, seen = 0, most = -1e9f;
  int best = 0;
  for (int e = 0; e < node.count; e++) visits += node.edges[e].visits, seen += node.edges[e].visits ? node.edges[e].prior : 0;
  for (int e = 0; e < node.count; e++) {
    const Edge &edge = node.edges[e];
    float value = edge.visits ? edge.value : node.guess - 0.2f * sqrtf(seen);
    float urgency = value + edge.prior * sqrtf(visits) / (1 + edge.visits);
    if (edge.status == OPEN && urgency > most) most = urgency, best = e;
  }
  return best;
}

KERNEL plant(int count, Node *trees, int nodes, const Position *positions, const i64 *points, const float *scores,
             const float *guesses) {
  EACH(i) {
    Node &root = trees[(u64)i * nodes];
    root.position = positions[i];
    expand(root, points + i * EDGES, scores + i * EDGES, guesses[i]);
    root.alive = (1 << root.count) - 1;
  }
}

// Goes down to a new position. One that is decided needs no network, so it is backed up at once and another is sought.
KERNEL descend(int count, Node *trees, int nodes, int playout, float weight, Position *leaves) {
  SCRATCH(Position, position);
  EACH(i) {
    Node *tree = trees + (u64)i * nodes, &leaf = tree[playout + 1];
    leaf.status = DRAW;
    for (int tries = 0; tries < TRIES && leaf.status != OPEN; tries++) {
      int index = 0, e = choose_at_root(*tree, playout, nodes - 1, weight);
      if (e < 0) break;
      while (tree[index].edges[e].child) index = tree[index].edges[e].child, e = choose(tree[index]);
      position = tree[index].position;
      leaf.parent = index, leaf.edge = e;
      leaf.status = advance(position, tree[index].edges[e].point, nullptr);
      leaves[i] = leaf.position = position;
      if (leaf.status != OPEN) back_up(tree, &leaf, 0);
    }
  }
}

KERNEL ascend(int count, Node *trees, int nodes, int playout, const i64 *points, const float *priors, const float *guesses) {
  EACH(i) {
    Node *tree = trees + (u64)i * nodes, &leaf = tree[playout + 1];
    if (leaf.status != OPEN) continue;
    tree[leaf.parent].edges[leaf.edge].child = playout + 1;
    expand(leaf, points + i * EDGES, priors + i * EDGES, guesses[i]);
    back_up(tree, &leaf, guesses[i]);
  }
}

// Writes the value of each searched stone over `worths`, and the stone to play.
KERNEL harvest(int count, const Node *trees, int nodes, float weight, float *worths, i64 *chosen) {
  EACH(i) {
    const Node &root = trees[(u64)i * nodes];
    float most = -1e9f;
    for (int e = 0; e < root.count; e++) {
      const Edge &edge = root.edges[e];
      if (!edge.visits) continue;
      worths[i * CELLS + edge.point] = worth(edge);
      float rank = edge.status == WIN ? 1e4f : edge.status == LOSS ? -1e4f : root.alive >> e & 1 ? 1e2f : 0;
      if (rank + root_score(root, e, weight) > most) most = rank + root_score(root, e, weight), chosen[i] = edge.point;
    }
  }
}
