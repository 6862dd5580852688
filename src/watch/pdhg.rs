//! Restarted Halpern PDHG, a first-order method, for a covering program over a product of simplices.
//!
//! Everything is laid out in blocks of equal length, so the loops have no branch to mispredict and vectorise well.

use crate::lists::Lists;
use crate::search::Run;

const LANES: usize = 8;
type Lane = [f32; LANES];

/// Maximise `gain·x`, where each group of columns sums to 1, the other columns lie in [0, 1], and each row's columns
/// sum to at least its demand. A row may fall short at the price of its cap.
#[derive(Default)]
pub(super) struct Program {
    /// The sizes of the groups, whose columns come first.
    pub groups: Vec<u32>,
    pub gains: Vec<f32>,
    pub x: Vec<f32>,
    /// A column that counts twice is listed twice.
    pub entries: Lists,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub demand: f32,
    pub cap: f32,
    /// The expected size of the multiplier, which sets its step.
    pub scale: f32,
    pub y: f32,
}

/// Sums of gathered values, eight lists at a time.
struct Gather {
    indices: Vec<[u32; LANES]>,
    lengths: Vec<u32>,
}

impl Gather {
    /// Short lists are padded with `zero`, an index whose value must be 0.
    fn new(lists: &Lists, order: &[u32], zero: u32) -> Self {
        let mut gather = Self { indices: Vec::with_capacity(lists.items().len() / LANES + 64), lengths: Vec::new() };
        for block in order.chunks(LANES) {
            let length = block.iter().map(|&list| lists[list as usize].len()).max().unwrap_or(0);
            let start = gather.indices.len();
            gather.indices.resize(start + length, [zero; LANES]);
            gather.lengths.push(length as u32);
            for (lane, &list) in block.iter().enumerate() {
                gather.indices[start..].iter_mut().zip(&lists[list as usize]).for_each(|(to, &i)| to[lane] = i);
            }
        }
        gather
    }

    /// `values` must have a length that is a power of two, which spares the bounds checks.
    #[inline(always)]
    fn sums(&self, values: &[f32], mut take: impl FnMut(usize, Lane)) {
        let Some(mask) = values.len().checked_sub(1) else { return };
        let mut rest = &self.indices[..];
        for (block, &length) in self.lengths.iter().enumerate() {
            let mut sum = [0.0; LANES];
            let indices;
            (indices, rest) = rest.split_at(length as usize);
            for indices in indices {
                (0..LANES).for_each(|lane| sum[lane] += values[indices[lane] as usize & mask]);
            }
            take(block, sum);
        }
    }
}

/// The lists by falling length, and otherwise in their order.
fn by_length(count: usize, length: impl Fn(usize) -> usize) -> Vec<u32> {
    let longest = (0..count).map(&length).max().unwrap_or(0);
    Lists::grouped(longest + 1, || (0..count).map(|i| ((longest - length(i)) as u32, i as u32))).items().to_vec()
}

#[derive(Clone, Copy)]
struct Primal {
    now: Lane,
    anchor: Lane,
    next: Lane,
    gain: Lane,
    step: Lane,
}

#[derive(Clone, Copy, Default)]
struct Dual {
    anchor: Lane,
    next: Lane,
    demand: Lane,
    cap: Lane,
    step: Lane,
}

struct Solver {
    /// The height of each block of eight groups. Blocks of single columns follow them.
    heights: Vec<u32>,
    primal: Vec<Primal>,
    dual: Vec<Dual>,
    rows: Gather,
    columns: Gather,
    column_order: Vec<u32>,
    pull: Vec<f32>,
    reflected: Vec<f32>,
    y: Vec<f32>,
}

impl Program {
    /// Moves `x` and each `y` toward the optimum. `balance` is the ratio of dual steps to primal ones.
    pub fn improve(&mut self, iterations: usize, balance: f32, run: &Run) {
        let (heights, slots, blocks) = self.lay_out_columns();
        let row_order = by_length(self.rows.len(), |row| self.entries[row].len());
        let mut entries = Lists::with_capacity(self.rows.len(), self.entries.items().len());
        let mut load = vec![0.0f32; slots.len()];
        let mut dual = vec![Dual::default(); self.rows.len().div_ceil(LANES)];
        let mut y = vec![0.0; (dual.len() * LANES + 1).next_power_of_two()];
        for (i, &row) in row_order.iter().enumerate() {
            let (Row { demand, cap, scale, y: start }, columns) =
                (self.rows[row as usize], &self.entries[row as usize]);
            columns.iter().for_each(|&column| load[column as usize] += scale);
            entries.push(columns.iter().map(|&column| slots[column as usize]));
            let (block, lane) = (&mut dual[i / LANES], i % LANES);
            (block.anchor[lane], block.demand[lane], block.cap[lane], y[i]) = (start, demand, cap, start);
            block.step[lane] = balance * scale / columns.len().max(1) as f32;
        }
        // The columns of a group share one step, so that projecting onto its simplex stays simple.
        let mut start = 0;
        for &size in &self.groups {
            let group = &mut load[start..start + size as usize];
            group.fill(group.iter().copied().fold(0.0, f32::max));
            start += size as usize;
        }
        let unused = Primal {
            now: [0.0; LANES],
            anchor: [0.0; LANES],
            next: [0.0; LANES],
            gain: [-1e9; LANES],
            step: [1.0; LANES],
        };
        let mut primal = vec![unused; blocks];
        for (column, &slot) in slots.iter().enumerate() {
            let (block, lane) = (&mut primal[slot as usize / LANES], slot as usize % LANES);
            (block.now[lane], block.anchor[lane]) = (self.x[column], self.x[column]);
            (block.gain[lane], block.step[lane]) = (self.gains[column], 1.0 / (balance * load[column].max(1.0)));
        }
        let transposed = entries.transposed(blocks * LANES);
        let column_order = by_length(transposed.len(), |slot| transposed[slot].len());
        let mut solver = Solver {
            heights,
            rows: Gather::new(&entries, &(0..entries.len() as u32).collect::<Vec<_>>(), (blocks * LANES) as u32),
            columns: Gather::new(&transposed, &column_order, (dual.len() * LANES) as u32),
            column_order,
            pull: vec![0.0; blocks * LANES],
            reflected: vec![0.0; (blocks * LANES + 1).next_power_of_two()],
            primal,
            dual,
            y,
        };
        let between_checks = (200_000 / (entries.items().len() + 1)).max(1);
        for k in 0..iterations {
            solver.iterate((k + 1) as f32 / (k + 2) as f32);
            if (k + 1) % between_checks == 0 && run.stopped() {
                break;
            }
        }
        for (x, &slot) in self.x.iter_mut().zip(&slots) {
            *x = solver.primal[slot as usize / LANES].next[slot as usize % LANES];
        }
        for (i, &row) in row_order.iter().enumerate() {
            self.rows[row as usize].y = solver.dual[i / LANES].next[i % LANES];
        }
    }

    /// Puts groups of like size side by side. Returns each block's height, each column's slot and the number of lanes.
    fn lay_out_columns(&self) -> (Vec<u32>, Vec<u32>, usize) {
        let starts: Vec<u32> =
            self.groups.iter().scan(0, |next, &size| Some(std::mem::replace(next, *next + size))).collect();
        let (mut heights, mut slots, mut base) = (Vec::new(), vec![0; self.x.len()], 0);
        for block in by_length(self.groups.len(), |group| self.groups[group] as usize).chunks(LANES) {
            for (&group, lane) in block.iter().zip(0..) {
                let columns = &mut slots[starts[group as usize] as usize..][..self.groups[group as usize] as usize];
                columns.iter_mut().zip(base..).for_each(|(slot, level)| *slot = level * LANES as u32 + lane);
            }
            heights.push(self.groups[block[0] as usize]);
            base += self.groups[block[0] as usize];
        }
        let singles = &mut slots[self.groups.iter().sum::<u32>() as usize..];
        singles.iter_mut().zip(base * LANES as u32..).for_each(|(slot, next)| *slot = next);
        let blocks = base as usize + singles.len().div_ceil(LANES);
        (heights, slots, blocks)
    }
}

#[inline(always)]
fn each(value: impl Fn(usize) -> f32) -> Lane {
    std::array::from_fn(value)
}

/// Unlike `f32::clamp`, this is two vector instructions.
#[inline(always)]
fn between(value: f32, high: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < high { value } else { high }
}

impl Solver {
    /// One step, reflected, and pulled back toward the starting point by `1 - trust`.
    #[inline(never)]
    fn iterate(&mut self, trust: f32) {
        let Self { heights, primal, dual, rows, columns, column_order, pull, reflected, y } = self;
        let order = column_order.as_chunks::<LANES>().0;
        columns.sums(y, |block, sums| order[block].iter().zip(sums).for_each(|(&slot, sum)| pull[slot as usize] = sum));
        for (block, pull) in primal.iter_mut().zip(pull.as_chunks::<LANES>().0) {
            block.next = each(|i| block.now[i] + block.step[i] * (block.gain[i] + pull[i]));
        }
        let mut rest = &mut primal[..];
        for &height in heights.iter() {
            let groups;
            (groups, rest) = rest.split_at_mut(height as usize);
            shift_onto_simplex(groups);
        }
        for (block, reflected) in primal.iter_mut().zip(reflected.as_chunks_mut::<LANES>().0) {
            block.next = each(|i| between(block.next[i], 1.0));
            let far = each(|i| 2.0 * block.next[i] - block.now[i]);
            block.now = each(|i| trust * far[i] + (1.0 - trust) * block.anchor[i]);
            *reflected = far;
        }
        let y = y.as_chunks_mut::<LANES>().0;
        rows.sums(reflected, |index, supply| {
            let (block, now) = (&mut dual[index], y[index]);
            let next = each(|i| between(now[i] + block.step[i] * (block.demand[i] - supply[i]), block.cap[i]));
            y[index] = each(|i| trust * (2.0 * next[i] - now[i]) + (1.0 - trust) * block.anchor[i]);
            block.next = next;
        });
    }
}

/// Lowers each lane's values until the positive ones sum to 1, by Newton's method. Four steps are all but exact.
#[inline(always)]
fn shift_onto_simplex(groups: &mut [Primal]) {
    let top =
        groups.iter().fold([f32::MIN; LANES], |top, v| each(|i| if v.next[i] > top[i] { v.next[i] } else { top[i] }));
    groups.iter_mut().for_each(|values| values.next = each(|i| values.next[i] - top[i]));
    let mut level = [-1.0; LANES];
    for _ in 1..groups.len().min(5) {
        let (mut sum, mut count) = ([-1.0; LANES], [0.0; LANES]);
        for values in groups.iter() {
            let above = each(|i| if values.next[i] > level[i] { 1.0 } else { 0.0 });
            sum = each(|i| sum[i] + above[i] * values.next[i]);
            count = each(|i| count[i] + above[i]);
        }
        level = each(|i| sum[i] / count[i]);
    }
    groups.iter_mut().for_each(|values| values.next = each(|i| values.next[i] - level[i]));
}
