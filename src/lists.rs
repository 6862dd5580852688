//! Many short lists of indices in one allocation.

use std::ops::{Index, Range};

/// Marks the absence of an index.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Lists<T = u32> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Default for Lists<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T: Copy> Lists<T> {
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items) }
    }

    /// Sorts `(list, item)` pairs into `count` lists, keeping their order. The pairs are read twice.
    pub fn grouped<I: Iterator<Item = (u32, T)>>(count: usize, pairs: impl Fn() -> I) -> Self
    where
        T: Default,
    {
        let mut starts = vec![0u32; count + 2];
        pairs().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for i in 2..starts.len() {
            starts[i] += starts[i - 1];
        }
        let mut items = vec![T::default(); starts[count + 1] as usize];
        pairs().for_each(|(list, item)| {
            let next = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The items of every list, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a list lies within [`Self::items`].
    #[inline]
    pub fn span(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
    }

    /// Adds an item to the list that is being built.
    #[inline]
    pub fn add(&mut self, item: T) {
        self.items.push(item);
    }

    /// The list that is being built.
    #[inline]
    pub fn pending(&mut self) -> &mut [T] {
        let start = self.starts[self.len()] as usize;
        &mut self.items[start..]
    }

    /// Empties the list that is being built.
    #[inline]
    pub fn discard(&mut self) {
        self.items.truncate(self.starts[self.len()] as usize);
    }

    /// Ends the list that is being built.
    #[inline]
    pub fn close(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.close();
    }
}

impl Lists {
    /// For each of `count` items, the lists that hold it.
    pub fn transposed(&self, count: usize) -> Self {
        Self::grouped(count, || self.iter().zip(0..).flat_map(|(list, i)| list.iter().map(move |&item| (item, i))))
    }
}

impl<T: Copy> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.span(list)]
    }
}

/// Disjoint sets of indices, each named by its lowest member.
pub(crate) struct Partition(Vec<u32>);

impl Partition {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Numbers the sets that hold a `wanted` member from 0. Gives each member's number or `NONE`, and the count.
    pub fn numbered(mut self, wanted: impl Fn(usize) -> bool) -> (Vec<u32>, usize) {
        let mut numbers = vec![NONE; self.0.len()];
        let mut count = 0;
        for member in (0..numbers.len()).filter(|&member| wanted(member)) {
            let root = self.find(member as u32) as usize;
            if numbers[root] == NONE {
                numbers[root] = count;
                count += 1;
            }
        }
        for member in 0..numbers.len() {
            numbers[member] = numbers[self.find(member as u32) as usize];
        }
        (numbers, count as usize)
    }
}
