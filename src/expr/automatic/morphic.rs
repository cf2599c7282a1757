//! The letters of a morphic word: in its own numeration directly, and in any other by a guess and its proof.

use std::sync::Arc;

use super::guessed::{Guessed, Values};
use super::term::Term;
use super::translate::{Methods, Translator};
use crate::automata::Dfa;
use crate::expr::Value;
use crate::expr::builtins::morphism;
use crate::expr::graph::Id;
use crate::logic::{self, Builder, Compiler, Linear, Sample, Table, Teacher};
use crate::numeration::DigitSystem;
use crate::{Error, Int, Result};

/// The longest image of a letter, in the power of a morphism that fixes the first.
const LONGEST_IMAGE: usize = 255;

/// A morphism, and a letter whose image starts with it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Morphism {
    images: Vec<Vec<usize>>,
    first: usize,
}

impl Morphism {
    fn image(&self, word: &[usize]) -> Vec<usize> {
        word.iter().flat_map(|&letter| &self.images[letter]).copied().collect()
    }

    fn power(self, exponent: usize) -> Result<Self> {
        let longer =
            |word: Vec<usize>, _| Some(self.image(&word)).filter(|image| image.len() <= LONGEST_IMAGE);
        let images = self
            .images
            .iter()
            .map(|word| (1..exponent).try_fold(word.clone(), longer))
            .collect::<Option<Vec<_>>>();
        let images = images.filter(|images| images[self.first].len() > 1);
        Ok(Self {
            images: images.ok_or_else(|| Error::domain("no automaton follows this morphism"))?,
            ..self
        })
    }
}

impl Translator<'_> {
    pub fn word(&mut self, arguments: &[Term], id: Id) -> Result<Option<Term>> {
        let (rules, index, start) = match arguments {
            [Term::Known(rules), index] => (rules, index, None),
            [Term::Known(rules), index, Term::Known(start)] => (rules, index, Some(start)),
            _ => return Ok(None),
        };
        let (letters, images, first, power) = morphism::fixed_point(rules, start)?;
        let values = letters.iter().map(Value::to_int).collect::<Result<Vec<_>>>()?;
        let morphism = Morphism { images, first }.power(power)?;
        let (own, index) =
            (DigitSystem::of_morphism(&morphism.images, first), [self.integer_from(1, index, id)? - 1]);
        if self.methods == Methods::Guesses && !self.is_settled {
            self.preferred = self.preferred.take().or(own.ok());
            return self.placeholder().map(Some);
        }
        let is_own = own.as_ref().is_ok_and(|own| self.builder.required().is_none_or(|used| used == *own));
        if is_own || self.methods < Methods::Guesses {
            let table = Table::of_morphism(own?, &morphism.images, first, &values)?;
            return Ok(Some(self.builder.look_up(&table, &index)?.into()));
        }
        let letter = self.letters_of(morphism)?.at(&index, &mut self.builder)?.into();
        self.by_cases(&letter, id, |_, letter| {
            Ok(Term::Known(values[usize::try_from(&letter.to_int()?)?].clone().into()))
        })
    }

    fn letters_of(&mut self, morphism: Morphism) -> Result<Guessed> {
        let used = self.builder.required();
        if let Some((.., known)) = self
            .words
            .iter()
            .find(|(own, numeration, _)| *own == morphism && Some(numeration) == used.as_ref())
        {
            return Ok(known.clone());
        }
        let values = [Values::new(1, 0)?, Values::new(1, 0)?];
        let mut teacher = FixedPoint { morphism, values, letters: None };
        let numeration = logic::learn(&mut teacher, used, "this word")?;
        let letters = teacher.letters.expect("a guess was proved");
        self.builder.require(&numeration)?;
        self.words.push((teacher.morphism, numeration, letters.clone()));
        Ok(letters)
    }
}

/// The letter w(n), and the length p(n) of the image of those before it.
struct FixedPoint {
    morphism: Morphism,
    values: [Values; 2],
    letters: Option<Guessed>,
}

impl Teacher for FixedPoint {
    fn samples(&mut self, bound: u32) -> Result<Option<Vec<Sample>>> {
        let (images, mut starts) = (&self.morphism.images, vec![0]);
        let mut word = images[self.morphism.first].clone();
        for n in 0..bound as usize {
            starts.push(starts[n] + images[word[n]].len());
            if n > 0 && word.len() <= bound as usize {
                word.extend(&images[word[n]]);
            }
        }
        let sample = |(values, all): (&mut Values, Vec<usize>)| {
            values.sample(bound, |n| Ok(all[usize::try_from(&n[0])?].into()))
        };
        self.values.iter_mut().zip([word, starts]).map(sample).collect()
    }

    /// A word is the fixed point if it starts right, and the image of each letter stands where those before it end.
    fn proves(&mut self, numeration: &DigitSystem, guesses: &[Arc<Dfa>]) -> Result<bool> {
        let builder = &mut Builder::in_numeration(numeration);
        let functions = self.values[0]
            .function(&guesses[0], builder)?
            .zip(self.values[1].function(&guesses[1], builder)?);
        let Some((letters, starts)) = functions else { return Ok(false) };
        let (n, number) = (Linear::variable(builder.variable()), |x: usize| Linear::from(Int::from(x)));
        let is = |builder: &mut Builder, function: &Guessed, argument: Linear, value: Linear| {
            function.at(&[argument], builder).and_then(|own| builder.equal(&own, &value))
        };
        let (start, mut cases) = (starts.at(std::slice::from_ref(&n), builder)?, Vec::new());
        for (letter, image) in self.morphism.images.iter().enumerate() {
            let mut parts = vec![
                is(builder, &letters, n.clone(), number(letter))?,
                is(builder, &starts, &n + 1, &start + number(image.len()))?,
            ];
            for (offset, &next) in image.iter().enumerate() {
                parts.push(is(builder, &letters, &start + number(offset), number(next))?);
            }
            cases.push(builder.and(parts));
        }
        let parts = [
            builder.or(cases),
            is(builder, &letters, 0.into(), number(self.morphism.first))?,
            is(builder, &starts, 0.into(), 0.into())?,
        ];
        let failure = !builder.and(parts);
        self.letters = Some(letters);
        Compiler::new(builder).is_never(builder, failure)
    }
}
