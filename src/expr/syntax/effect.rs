//! Whether a statement can have an effect. A function's body ends early after one that cannot.

use super::{Definition, Form, Head, ItemId, Purpose, Syntax};

impl Syntax {
    /// Whether `statement`, in a function's body, can matter to the statements after it.
    pub(super) fn statement_has_effect(&self, statement: ItemId) -> bool {
        let is_preparation =
            |name: &str| Form::named(name).is_some_and(|form| form.purpose == Purpose::Preparation);
        let is_return = |head: &Head| matches!(head, Head::Name(name) | Head::Call(name) if name == "return");
        matches!(&self[statement].head, Head::Call(name) if is_preparation(name))
            || self.descendants(statement).any(|item| is_return(&item.head))
            || self.has_effect(statement, &mut Vec::new())
    }

    /// Whether a call of `definition` can matter to its caller, apart from its value.
    pub(super) fn call_has_effect(&self, definition: &Definition) -> bool {
        let mut own = definition.parameters.iter().filter_map(|&item| self.declared_name(item)).collect();
        self.has_effect(definition.body, &mut own)
    }

    /// Whether `item` prints, or assigns to a variable that is not in `own` and that it does not declare.
    fn has_effect<'s>(&'s self, item: ItemId, own: &mut Vec<&'s str>) -> bool {
        let (outer, children) = (own.len(), &self[item].children[..]);
        let escapes =
            |target, own: &[&str]| self.assigned_names(target).iter().any(|name| !own.contains(name));
        let direct = match &self[item].head {
            Head::Assign(_) => escapes(children[0], own),
            Head::Call(name) => match (name.as_str(), children) {
                ("my" | "local", _) => {
                    let target = |child: ItemId| *self[child].children.first().unwrap_or(&child);
                    own.extend(children.iter().flat_map(|&child| self.assigned_names(target(child))));
                    // These variables stay declared for the statements that follow.
                    return children.iter().any(|&child| self.has_effect(child, own));
                }
                ("print" | "print1" | "error" | "default", _) => true,
                // Only the first exists. The others are here so that the error is about them, and not about what follows.
                ("listput" | "listpop" | "listinsert" | "listsort", &[list, ..]) => escapes(list, own),
                ("for" | "forstep" | "sum" | "prod" | "least", &[variable, ..])
                | ("vector" | "foreach", &[_, variable, _]) => {
                    own.extend(self.declared_name(variable));
                    false
                }
                _ => self.functions_with_effects.contains(name),
            },
            Head::Lambda | Head::Comprehension => {
                own.extend(children.iter().map_while(|&child| self.name(child)));
                false
            }
            Head::Number(_)
            | Head::Text(_)
            | Head::Name(_)
            | Head::Omitted
            | Head::Apply(_)
            | Head::Connective(_)
            | Head::Sequence => false,
        };
        let found = direct || children.iter().any(|&child| self.has_effect(child, own));
        own.truncate(outer);
        found
    }
}
