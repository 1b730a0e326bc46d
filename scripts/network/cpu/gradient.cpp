// The gradient of the loss, from the accumulator's rows on. `model.py` and `losses.py` define what it computes.
//
// The compiler's command line gives the layers' sizes and the loss's constants.

#include <algorithm>
#include <cmath>
#include <cstdint>

#ifdef __AVX512F__
constexpr int LANES = 16;
#else
constexpr int LANES = 8;
#endif
using Floats = float __attribute__((vector_size(4 * LANES), aligned(4)));
using Ints = int32_t __attribute__((vector_size(4 * LANES), aligned(4)));

constexpr int ANYWHERE = 9, SLOTS = 10, SENDING = 9, OUTPUTS = 3;

template <int SIZE> union Vector {
    static constexpr int PARTS = SIZE / LANES;
    Floats part[PARTS];
    float at[SIZE];

    void add(const Vector &other, float scale = 1) {
        for (int i = 0; i < PARTS; i++) part[i] += scale * other.part[i];
    }

    float dot(const Vector &other) const {
        Floats sums = {};
        for (int i = 0; i < PARTS; i++) sums += part[i] * other.part[i];
        float sum = 0;
        for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
        return sum;
    }

    // Element i of the result is element `from[i]`. No element leaves its group of eight, so one shuffle moves each part.
    Vector permuted(const int32_t *from) const {
        Vector result;
        for (int i = 0; i < PARTS; i++) {
            Ints lanes = reinterpret_cast<const Ints *>(from)[i % (PRODUCTS / LANES)];
#ifdef __clang__
            result.part[i] = __builtin_shufflevector(part[i], lanes % LANES);
#else
            result.part[i] = __builtin_shuffle(part[i], lanes);
#endif
        }
        return result;
    }
};

using Row = Vector<2 * PRODUCTS>;
using Products = Vector<PRODUCTS>;

// Weights, and where their gradients are summed.
template <class T> struct Learned {
    const T *values;
    T *gradients;
};

// A linear layer with buckets.
template <int IN, int OUT> struct Layer {
    Learned<Vector<IN>> weights;
    Learned<Vector<OUT>> biases;

    // `by_input` is the weights transposed, which spares a horizontal sum for each output.
    Vector<OUT> forward(int bucket, const Vector<OUT> *by_input, const Vector<IN> &inputs) const {
        // Four sums, which the CPU adds to at once.
        Vector<OUT> sums[4] = {biases.values[bucket]};
        for (int i = 0; i < IN; i += 4)
            for (int k = 0; k < 4; k++) sums[k].add(by_input[bucket * IN + i + k], inputs.at[i + k]);
        for (int k = 1; k < 4; k++) sums[0].add(sums[k]);
        return sums[0];
    }

    Vector<IN> backward(int bucket, const Vector<IN> &inputs, const Vector<OUT> &errors) const {
        Vector<IN> earlier = {};
        biases.gradients[bucket].add(errors);
        for (int i = 0; i < OUT; i++) {
            earlier.add(weights.values[bucket * OUT + i], errors.at[i]);
            weights.gradients[bucket * OUT + i].add(inputs, errors.at[i]);
        }
        return earlier;
    }
};

// Single outputs, for layers of which a sample needs only a few.
template <int IN> struct Neurons {
    Learned<Vector<IN>> weights;
    Learned<float> biases;

    float forward(int neuron, const Vector<IN> &inputs) const {
        return weights.values[neuron].dot(inputs) + biases.values[neuron];
    }

    void backward(int neuron, const Vector<IN> &inputs, float error, Vector<IN> &earlier) const {
        earlier.add(weights.values[neuron], error);
        weights.gradients[neuron].add(inputs, error);
        biases.gradients[neuron] += error;
    }
};

// A row of `samples.py`.
struct Sample {
    int16_t patterns[9], target, count_rule, best, undecided, drawn, label;
};

// What the network needs to know of a board's pattern. `turn` takes it to the image that the encoder has seen.
struct Pattern {
    int16_t seen, turn, empty;
};

struct Symmetry {
    // Where each place goes, with the free move last. The same for the products, and where each comes from.
    int32_t places[SLOTS], units[PRODUCTS], sources[PRODUCTS];
};

// `__init__.py` gives these addresses in this order.
struct Job {
    const Sample *samples;
    // For each sample: the row of its grid's image, the symmetry that gives that, and one that makes its target canonical.
    const int64_t *grids, *grid_turns, *turns;
    const Pattern *patterns;
    const Symmetry *symmetries;
    // For each board that the encoder has seen: a row for each place and for being the target, and ten policy biases.
    Learned<Row> board_rows;
    Learned<float> policy_biases;
    Learned<Row> grid_rows, target_rows;
    Neurons<HEAD> out;
    Neurons<PRODUCTS> policy;
    Layer<PRODUCTS, HIDDEN> hidden;
    Layer<2 * HIDDEN, HEAD> head;
    const Vector<HIDDEN> *hidden_by_input;
    const Vector<HEAD> *head_by_input;

    // Calls `use(row, its gradient, symmetry)` for the grid, the nine boards and the target.
    template <class Use> void each_row(int index, Use use) const {
        const Sample &sample = samples[index];
        use(grid_rows.values[grids[index]], grid_rows.gradients[grids[index]], symmetries[grid_turns[index]]);
        for (int slot = 0; slot < SLOTS - (sample.target == ANYWHERE); slot++) {
            const Pattern &pattern = patterns[sample.patterns[slot < 9 ? slot : sample.target]];
            const Symmetry &symmetry = symmetries[pattern.turn];
            int row = pattern.seen * SLOTS + symmetry.places[slot];
            use(board_rows.values[row], board_rows.gradients[row], symmetry);
        }
    }

    int policy_bias(const Sample &sample, int board, int place) const {
        const Pattern &pattern = patterns[sample.patterns[board]];
        return pattern.seen * SLOTS + symmetries[pattern.turn].places[place];
    }

    void learn(int index) const;
    Products learn_value(const Sample &sample, const Products &products, const Symmetry &turn) const;
    void learn_policy(const Sample &sample, const Products &products, Products &errors) const;
};

static float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

static float logit(float chance) {
    chance = std::clamp<float>(chance, LOGIT_EPS, 1 - LOGIT_EPS);
    return std::log(chance / (1 - chance));
}

static Floats relu(Floats values) { return values > 0 ? values : 0; }

// The head sees the image of the position that has a canonical target. It returns the errors of the products.
Products Job::learn_value(const Sample &sample, const Products &products, const Symmetry &turn) const {
    int bucket = SLOTS * sample.count_rule + turn.places[sample.target], rule = SLOTS * sample.count_rule;
    Products inputs = products.permuted(turn.sources);
    Vector<HIDDEN> first = hidden.forward(bucket, hidden_by_input, inputs);
    Vector<2 * HIDDEN> signs;
    for (int i = 0; i < first.PARTS; i++) {
        signs.part[i] = relu(first.part[i]);
        signs.part[first.PARTS + i] = relu(-first.part[i]);
    }
    Vector<HEAD> second = head.forward(rule, head_by_input, signs), second_errors = {};
    for (Floats &part : second.part) part = relu(part);

    float label = float(sample.label) / LABEL_SCALE, expected = sigmoid(out.forward(OUTPUTS * rule, second));
    float drawishness = sigmoid(out.forward(OUTPUTS * rule + 1, second));
    float uncertainty = std::exp2(out.forward(OUTPUTS * rule + 2, second));
    float drawn = 2 * std::min(expected, 1 - expected) * drawishness;
    float miss = std::abs(logit(label) - logit(expected)) + float(LEAST_ERROR);
    float errors[OUTPUTS] = {
        2 * (expected - label) * expected * (1 - expected),
        sample.drawn < 0 ? 0 : float(DRAW_WEIGHT) * 2 * (drawn - sample.drawn) * drawn * (1 - drawishness),
        float(UNCERTAINTY_WEIGHT * M_LN2) * (1 - miss / uncertainty),
    };
    for (int i = 0; i < OUTPUTS; i++) out.backward(OUTPUTS * rule + i, second, errors[i], second_errors);

    for (int i = 0; i < second.PARTS; i++) second_errors.part[i] = second.part[i] > 0 ? second_errors.part[i] : 0;
    Vector<2 * HIDDEN> sign_errors = head.backward(rule, signs, second_errors);
    for (int i = 0; i < first.PARTS; i++)
        first.part[i] = first.part[i] > 0 ? sign_errors.part[i] : -sign_errors.part[first.PARTS + i];
    return hidden.backward(bucket, inputs, first).permuted(turn.units);
}

void Job::learn_policy(const Sample &sample, const Products &products, Products &errors) const {
    int cells[81], biases[81][2], count = 0;
    float odds[81], total = 0;
    for (int board = 0; board < 9; board++) {
        if (sample.target != ANYWHERE && sample.target != board) continue;
        for (unsigned empty = patterns[sample.patterns[board]].empty; empty; empty &= empty - 1, count++) {
            int place = __builtin_ctz(empty), cell = cells[count] = 9 * board + place;
            int playing = biases[count][0] = policy_bias(sample, board, place);
            int sending = biases[count][1] = policy_bias(sample, place, SENDING);
            odds[count] = policy.forward(cell, products);
            odds[count] += policy_biases.values[playing] + policy_biases.values[sending];
        }
    }
    float top = *std::max_element(odds, odds + count), label = float(sample.label) / LABEL_SCALE;
    for (int i = 0; i < count; i++) total += odds[i] = std::exp(odds[i] - top);
    float weight = float(POLICY_WEIGHT) * (0.25f + 3 * label * (1 - label));
    for (int i = 0; i < count; i++) {
        float error = weight * (odds[i] / total - (cells[i] == sample.best));
        policy.backward(cells[i], products, error, errors);
        for (int bias : biases[i]) policy_biases.gradients[bias] += error;
    }
}

void Job::learn(int index) const {
    const Sample &sample = samples[index];
    Row sum = target_rows.values[sample.target];
    each_row(index, [&](const Row &row, Row &gradient, const Symmetry &symmetry) {
        sum.add(row.permuted(symmetry.units));
        for (Floats &part : gradient.part) __builtin_prefetch(&part, 1, 2);
    });

    Row clipped, row_errors;
    Products products;
    constexpr int HALF = Products::PARTS;
    for (int i = 0; i < 2 * HALF; i++) clipped.part[i] = sum.part[i] > 1 ? 1 : relu(sum.part[i]);
    for (int i = 0; i < HALF; i++) products.part[i] = clipped.part[i] * clipped.part[HALF + i];

    Products errors = learn_value(sample, products, symmetries[turns[index]]);
    if (sample.undecided) learn_policy(sample, products, errors);

    for (int i = 0; i < 2 * HALF; i++) {
        Floats error = errors.part[i % HALF] * clipped.part[(i + HALF) % (2 * HALF)];
        row_errors.part[i] = clipped.part[i] == sum.part[i] ? error : 0;
    }
    target_rows.gradients[sample.target].add(row_errors);
    each_row(index, [&](const Row &, Row &gradient, const Symmetry &symmetry) {
        gradient.add(row_errors.permuted(symmetry.sources));
    });
}

// Adds the gradients of the samples' summed loss.
extern "C" void add_gradients(const Job *job, int count) {
    for (int index = 0; index < count; index++) job->learn(index);
}
