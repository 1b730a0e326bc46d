// A small alpha-beta for self-play. It reduces and prunes as `src/search/alphabeta` does, where the reasons are given.
//
// It keeps its own stack, as recursion would save every register of all 32 lanes at each node.
#pragma once

#include "move_picker.cuh"

constexpr int MAX_PLY = 27;

struct alignas(16) Node {
    Position position;
    Entry entry;
    // What is asked of it. The move to it cost `cost` in depth.
    int16_t depth, alpha, beta, cost, lmr_weight;
    // The depth of this attempt, which may be reduced.
    int16_t attempt_depth;
    // The move loop. `raised` is alpha as the moves have raised it.
    int16_t raised, best_value, moves, tried, first, move, deciding, lmp_limit, top_logit;
};
SHARED Node stack[MAX_PLY + 1];

// What the search does next, and the value that it carries there.
struct Step {
    enum Kind { ENTER, ATTEMPT, NEXT_MOVE, DESCEND, STORE, ATTEMPTED, RETURN } kind;
    int value;
};

INLINE bool is_pv(const Node& node) { return node.beta - node.alpha > 1; }

INLINE int reduction(const Node& node, const Entry& entry, int depth) {
    int lead = margin(entry, node.beta);
    lead += lead * 6 * (node.position.vacancies - 45) / 1024;
    lead = lead < 0 ? lead * 7 / 16 : lead;
    const int late = node.lmr_weight * (6 * PLY + 3 * depth / 16) / 100;
    const int total = (late + lead * (70 * PLY + 63 * depth / 16) / 16) / PLY + 6 * (!entry.bound && depth > 2 * PLY);
    return total >= 28 ? total : 0;
}

// Returns what the rules alone settle. Otherwise it evaluates the node, and chooses its depth.
INLINE Step enter(Node& node, int ply) {
    const Position position = node.position;
    const int side = position.mover;
    if (ply > 0) {
        if (const int outcome = result(position); outcome != ONGOING) return {Step::RETURN, outcome * (MATE - ply)};
        if (deciding_boards(position, side) & playable(position)) return {Step::RETURN, MATE - ply - 1};
        const int most = may_win(position, side) ? MATE - ply - 1 : 0;
        const int least = may_win(position, !side) ? ply + 1 - MATE : 0;
        if (most <= node.alpha) return {Step::RETURN, most};
        if (least >= node.beta || least == most) return {Step::RETURN, least};
    }
    const int deciding = ply > 0 ? deciding_boards(position, !side) : 0, moves = safe_move_count(position, deciding);
    if (moves == 0) return {Step::RETURN, ply + 2 - MATE};

    const Entry entry = probe(position);
    const int depth = node.depth + min(5 * min(int(entry.uncertainty), 170) / 64, node.cost - 3);
    set(node.attempt_depth, is_pv(node) || depth <= 0 ? depth : depth - reduction(node, entry, depth));
    node.entry = entry, node.depth = depth, node.deciding = deciding, node.moves = moves;
    return {Step::ATTEMPT};
}

// Takes the value from the table or the evaluation, or else starts the move loop.
INLINE Step attempt(Node& node, int ply) {
    const Entry entry = node.entry;
    const int value = from_root(entry.value, ply);
    const bool is_deep = entry.depth >= node.attempt_depth || (is_proven(value) && (value > 0) == (value >= node.beta));
    if (!is_pv(node) && is_deep && answers(entry, value, node.alpha, node.beta)) return {Step::ATTEMPTED, value};
    if (node.attempt_depth <= 0 || ply == MAX_PLY) return {Step::ATTEMPTED, adjusted_eval(entry)};

    const int board = entry.best / 9, cell = entry.best % 9;
    const bool has_first =
        playable(node.position) >> board & 1 && safe_cells(node.position, board, node.deciding) >> cell & 1;
    set(node.first, has_first ? entry.best : NO_MOVE);
    node.lmp_limit = max(195 + 70 * node.attempt_depth / PLY + 6 * min(margin(entry, node.alpha), 0), 0);
    node.raised = node.alpha, node.best_value = -INFINITE, node.tried = 0;
    return {Step::NEXT_MOVE};
}

INLINE void ask_child(Node& node, int beta) {
    Node& child = (&node)[1];
    set(child.depth, node.attempt_depth - child.cost);
    child.alpha = -beta, child.beta = -node.raised;
}

// Plays the next move that is not pruned. At the root none is.
INLINE Step next_move(Node& node, int ply, int (&scores)[SLOTS]) {
    const int tried = node.tried, moves = node.moves;
    if (tried == moves) return {Step::STORE};
    int move = node.first, lmr_weight = 0;
    if (tried > 0 || move == NO_MOVE) {
        if (tried == (move != NO_MOVE)) {
            score_moves(node.position, node.entry, node.deciding, scores);
            set(node.top_logit, top_score(scores) >> 7);
            mark_tried(scores, move);
        }
        const int score = top_score(scores), gap = node.top_logit - (score >> 7);
        mark_tried(scores, move = score & 127);
        if (tried > 0) lmr_weight = ply == 0 ? 54 + 17 * min(tried, 12) : 8 + 34 * tried + 20 * gap / 16;
        if (ply > 0 && lmr_weight > node.lmp_limit && node.best_value > -PROVEN) return {Step::STORE};
    }
    Node& child = (&node)[1];
    const Position position = play(node.position, move);
    const int cost = moves == 1 ? 12 : moves == 2 ? 18 : moves <= 4 ? 24 : moves <= 9 ? 26 : 41;
    set(child.cost, ply == 0 ? PLY : cost - 8 * (position.vacancies + 1 < node.position.vacancies));
    child.position = position, child.lmr_weight = lmr_weight, node.move = move;
    // After the first, a move must beat alpha in a null window to earn an open one.
    ask_child(node, tried > 0 ? node.raised + 1 : node.beta);
    return {Step::DESCEND};
}

// Takes the value of the move that was played.
INLINE Step after_move(Node& node, int value, const int (&scores)[SLOTS]) {
    const int raised = node.raised, best_value = node.best_value, tried = node.tried;
    if (value > raised && (&node)[1].alpha != -node.beta) {
        ask_child(node, node.beta);
        return {Step::DESCEND};
    }
    undo(node.position, node.move);
    node.raised = max(raised, value), node.best_value = max(best_value, value), node.tried = tried + 1;
    if (value > raised || (value > best_value && node.first == NO_MOVE)) node.entry.best = node.move;
    if (value < node.beta) return {Step::NEXT_MOVE};
    if (tried > 0) update_history(node.position, scores, node.move, tried, node.attempt_depth);
    return {Step::STORE};
}

INLINE Step store(Node& node, int ply) {
    int value = node.best_value;
    Entry entry = node.entry;
    entry.bound = value >= node.beta ? LOWER : value > node.alpha ? EXACT : UPPER;
    // A fail-soft value comes from reduced searches, so it is drawn towards the window.
    if (!is_pv(node) && !is_proven(value) && !is_proven(node.beta))
        value -= (value - (entry.bound == UPPER ? node.alpha : node.beta)) * 5 / 16;
    entry.value = from_root(value, -ply), entry.depth = node.attempt_depth;
    set(node.entry, entry);
    slot(key(node.position)) = entry;
    return {Step::ATTEMPTED, value};
}

// A reduced attempt that fails low is followed by a full one.
INLINE Step after_attempt(Node& node, int value) {
    if (node.attempt_depth == node.depth || value >= node.beta) return {Step::RETURN, value};
    set(node.attempt_depth, node.depth);
    return {Step::ATTEMPT};
}

struct Choice {
    int move, value;
};

// Deepens until about `nodes` are spent. Only whole iterations count, so the value is never a bound.
OUTLINE Choice choose(Position root, int nodes) {
    int scores[MAX_PLY + 1][SLOTS];
    Choice choice{NO_MOVE, 0};
    int ply = 0, plies = 0, spent = 0;
    for (Step step{Step::RETURN};;) {
        if (step.kind == Step::RETURN && ply == 0) {
            if (plies > 0) {
                choice = {stack[0].entry.best, step.value};
                const bool is_settled = MATE - abs(choice.value) <= plies || plies >= min(3 * root.vacancies, 60);
                if (is_settled || 3 * spent >= 2 * nodes) return choice;
            }
            plies += plies < 2 ? 1 : 2;
            set(stack[0], Node{root, {}, int16_t(plies * PLY), -INFINITE, INFINITE, 3});
            step = {Step::ENTER};
        }
        if (step.kind == Step::RETURN) ply--, step = after_move(stack[ply], -step.value, scores[ply]);
        if (step.kind == Step::NEXT_MOVE) step = next_move(stack[ply], ply, scores[ply]);
        if (step.kind == Step::STORE) step = store(stack[ply], ply);
        if (step.kind == Step::DESCEND) ply++, step = {Step::ENTER};
        if (step.kind == Step::ENTER) {
            if (++spent > 3 * nodes && plies > 1) break;
            step = enter(stack[ply], ply);
        }
        if (step.kind == Step::ATTEMPT) step = attempt(stack[ply], ply);
        if (step.kind == Step::ATTEMPTED) step = after_attempt(stack[ply], step.value);
    }
    while (ply-- > 0) undo(stack[ply].position, stack[ply].move);
    return choice;
}
