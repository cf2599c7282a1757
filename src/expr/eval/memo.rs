//! The remembered values of one pure function.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::expr::Value;
use crate::expr::value::Key;

/// Each time that this much more has been stored, the values are looked over.
const REVIEW_BYTES: u64 = 1 << 22;
/// Values are kept for good if one in this many stores has been asked for again.
const STORES_FOR_A_HIT: u64 = 16;

/// Values by their arguments. Those of a function that is seldom asked the same thing twice are dropped after a
/// while, so that it runs in bounded memory. Unless it is recursive, it then stores none for a while.
#[derive(Default)]
pub(super) struct Memo {
    recent: Table,
    /// The values from before the last review, if that found too few hits.
    older: Table,
    /// The counts since the last review.
    hits: u64,
    stores: u64,
    stored_bytes: u64,
    has_been_useful: bool,
    is_recursive: bool,
    /// How many more values are not stored.
    skipped: u64,
}

#[derive(Default)]
struct Table {
    /// The values at the single arguments `origin`, `origin` + 1, …, with unset gaps.
    dense: Vec<Value>,
    origin: i64,
    /// The values at arguments that are all words.
    words: FxHashMap<Words, Value>,
    /// The values at other arguments. An argument that is no word stands as its number in `numbers`, and the end of a
    /// key has a bit for each of those.
    others: FxHashMap<Words, Value>,
    numbers: FxHashMap<Key, i64>,
    /// For each position, the last argument that was no word, and its number. A recursion often passes one vector down.
    last: Vec<(Value, i64)>,
    bytes: u64,
}

type Words = SmallVec<[i64; 4]>;

fn words(values: &[Value]) -> Option<Words> {
    values.iter().map(Value::word).collect()
}

/// The key of [`Table::others`], given the `number` of the argument at a position.
fn numbered(arguments: &[Value], mut number: impl FnMut(usize, &Value) -> Option<i64>) -> Option<Words> {
    let (mut key, mut marks) = (Words::new(), Words::from_elem(0, arguments.len().div_ceil(64)));
    for (position, argument) in arguments.iter().enumerate() {
        marks[position / 64] |= i64::from(argument.word().is_none()) << (position % 64);
        key.push(argument.word().or_else(|| number(position, argument))?);
    }
    key.extend(marks);
    Some(key)
}

impl Table {
    #[inline]
    fn dense_position(&self, arguments: &[Value]) -> Option<usize> {
        let [argument] = arguments else { return None };
        usize::try_from(argument.word()?.checked_sub(self.origin)?).ok()
    }

    #[inline]
    fn get(&self, arguments: &[Value]) -> Option<&Value> {
        let dense = self.dense_position(arguments).and_then(|position| self.dense.get(position));
        dense.filter(|value| value.is_set()).or_else(|| {
            if self.words.is_empty() && self.others.is_empty() { None } else { self.get_sparse(arguments) }
        })
    }

    fn get_sparse(&self, arguments: &[Value]) -> Option<&Value> {
        match words(arguments) {
            Some(words) => self.words.get(&words),
            None => self.others.get(&numbered(arguments, |position, argument| {
                self.number_of_last(position, argument)
                    .or_else(|| self.numbers.get(&Key::of(argument)?).copied())
            })?),
        }
    }

    fn number_of_last(&self, position: usize, argument: &Value) -> Option<i64> {
        self.last.get(position).filter(|(last, _)| last.is_same(argument)).map(|&(_, number)| number)
    }

    /// Returns how much more memory the table takes.
    #[inline]
    fn insert(&mut self, arguments: &[Value], value: Value) -> u64 {
        const SLACK: usize = 64;
        if self.dense.is_empty() {
            self.origin =
                arguments.first().and_then(Value::word).map_or(0, |first| first.saturating_sub(SLACK as i64));
        }
        let (length, held) = (self.dense.len(), if value.word().is_some() { 0 } else { value.bytes() });
        let added = match self.dense_position(arguments).filter(|&position| position <= length + SLACK) {
            Some(position) if position < length => {
                self.dense[position] = value;
                0
            }
            Some(position) if position == length => {
                self.dense.push(value);
                Value::BYTES
            }
            Some(position) => {
                self.dense.resize(position, Value::UNSET);
                self.dense.push(value);
                (position + 1 - length) as u64 * Value::BYTES
            }
            None => self.insert_sparse(arguments, value),
        };
        self.bytes += added + held;
        added + held
    }

    fn insert_sparse(&mut self, arguments: &[Value], value: Value) -> u64 {
        /// An entry of a hash table, which is between half full and full.
        const ENTRY_BYTES: u64 = 80;
        if let Some(words) = words(arguments) {
            self.words.insert(words, value);
            return ENTRY_BYTES;
        }
        let mut bytes = ENTRY_BYTES + 8 * arguments.len() as u64;
        self.last.resize(arguments.len(), (Value::ZERO, 0));
        let key = numbered(arguments, |position, argument| {
            self.number_of_last(position, argument).or_else(|| {
                let next = self.numbers.len() as i64;
                let number = *self.numbers.entry(Key::of(argument)?).or_insert(next);
                bytes += if number == next { 3 * argument.bytes() + ENTRY_BYTES } else { 0 };
                self.last[position] = (argument.clone(), number);
                Some(number)
            })
        });
        self.others.extend(key.map(|key| (key, value)));
        bytes
    }

    fn remove(&mut self, argument: &Value) {
        let arguments = std::slice::from_ref(argument);
        let dense = self
            .dense_position(arguments)
            .and_then(|position| self.dense.get_mut(position))
            .filter(|value| value.is_set());
        let removed = dense
            .map(|value| std::mem::replace(value, Value::UNSET))
            .or_else(|| self.words.remove(&words(arguments)?));
        self.bytes -= removed.filter(|value| value.word().is_none()).map_or(0, |value| value.bytes());
    }
}

impl Memo {
    pub fn new(is_recursive: bool) -> Self {
        Self { is_recursive, ..Self::default() }
    }

    pub fn bytes(&self) -> u64 {
        self.recent.bytes + self.older.bytes
    }

    #[inline]
    pub fn get(&mut self, arguments: &[Value]) -> Option<Value> {
        let value = self.recent.get(arguments).or_else(|| self.older.get(arguments))?;
        self.hits += 1;
        Some(value.clone())
    }

    /// As [`Self::get`], for the commonest case: one word whose value is a word in the dense table.
    #[inline(always)]
    pub fn get_word(&mut self, argument: i64) -> Option<i64> {
        let position = usize::try_from(argument.checked_sub(self.recent.origin)?).ok()?;
        self.recent.dense.get(position)?.word().inspect(|_| self.hits += 1)
    }

    pub fn has(&self, argument: Value) -> bool {
        let arguments = [argument];
        self.recent.get(&arguments).or_else(|| self.older.get(&arguments)).is_some()
    }

    /// Stores a value, and says whether it is time to check the limit on memory.
    #[inline]
    pub fn insert(&mut self, arguments: &[Value], value: &Value) -> bool {
        if self.skipped > 0 {
            self.skipped -= 1;
            return false;
        }
        let before = self.stored_bytes;
        self.stored_bytes += self.recent.insert(arguments, value.clone());
        self.stores += 1;
        if self.stored_bytes < REVIEW_BYTES {
            return before >> 16 != self.stored_bytes >> 16;
        }
        self.has_been_useful |= self.hits * STORES_FOR_A_HIT >= self.stores;
        if !self.has_been_useful && self.is_recursive {
            self.older = std::mem::take(&mut self.recent);
        } else if !self.has_been_useful {
            (self.recent, self.skipped) = (Table::default(), STORES_FOR_A_HIT * self.stores);
        }
        (self.hits, self.stores, self.stored_bytes) = (0, 0, 0);
        true
    }

    pub fn forget(&mut self, argument: &Value) {
        self.recent.remove(argument);
    }
}
