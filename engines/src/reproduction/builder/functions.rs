//! Doubles for SAP's function modules, which a trial may not call. Each gives back what the dump shows that it gave.

use abap::Release;
use abap::semantics::Place;
use abap::syntax::{Call, Passing};

use super::{Builder, FUNCTIONS};
use crate::reproduction::call::Variant;
use crate::reproduction::reach::foreign_function;

impl<'p> Builder<'p> {
    pub(super) fn double_functions(&mut self) {
        if matches!(self.variant, Variant::WithoutDoubles | Variant::WithoutFunctionDoubles)
            || self.is_older_than(Release::WITH_FUNCTION_DOUBLES)
        {
            return;
        }
        let (stack, depth) = (self.memory.stack, self.run.depth);
        // A double of the module in which it stopped would not stop.
        let is_on_stack = |name: &String| stack.dump.stack.iter().any(|frame| frame.procedure.as_ref() == Some(name));
        self.call.functions = self.reach.functions.iter().filter(|name| !is_on_stack(name)).cloned().collect();
        let mut silent = self.call.functions.clone();
        for (index, run) in stack.runs.iter().enumerate().filter(|(_, run)| run.depth <= depth) {
            for place in run.passed().into_iter().rev().filter(|place| Some(*place) != run.place) {
                let Some((name, call)) = foreign_function(place) else { continue };
                let Some(at) = silent.iter().position(|doubled| doubled == name) else { continue };
                self.answer_as_then(&silent.remove(at), index, place, call);
            }
        }
    }

    fn answer_as_then(&mut self, function: &str, run: usize, place: Place<'p>, call: &Call) {
        let exception = self.classic_exception(place, call);
        let outputs = if exception.is_some() { String::new() } else { self.outputs_set(run, place, call) };
        if exception.is_none() && outputs.is_empty() {
            return;
        }
        let double = self.declare(&format!("{function}_double"), "REF TO if_function_testdouble");
        let answer = match exception {
            Some(name) => format!("then_raise_classic_exception( '{name}' )"),
            None => format!("then_set_output(\n  {double}->create_output_configuration({outputs} ) )"),
        };
        self.call.preparation.extend([
            format!("{double} = {FUNCTIONS}->get_double( '{function}' )."),
            format!("{double}->configure_call( )->ignore_all_parameters( )->{answer}."),
        ]);
    }

    /// The links of a chain of calls, each of which sets one parameter.
    fn outputs_set(&mut self, run: usize, place: Place<'p>, call: &Call) -> String {
        let mut chain = String::new();
        for argument in &call.arguments {
            let kind = match argument.passing {
                Passing::Importing => "exporting",
                Passing::Changing => "changing",
                Passing::Tables => "table",
                _ => continue,
            };
            let (seen, ty) = (self.memory.expression(run, place, &argument.value), place.type_of(&argument.value));
            let name = argument.name.as_ref().filter(|_| self.is_shown(&seen, &ty) && !seen.is_initial());
            let Some((name, typing)) = name.and_then(|name| Some((name, self.typing(&ty)?))) else { continue };
            let variable = self.declare(&format!("{name}_answer"), &typing);
            self.set(&variable, name, &seen, &ty);
            chain += &format!("\n  )->set_{kind}_parameter( name = '{name}' value = {variable}");
        }
        chain
    }

    /// The one that the dump's `sy-subrc` stands for, if this call was the last to set that.
    fn classic_exception(&self, place: Place<'p>, call: &Call) -> Option<String> {
        let stack = self.memory.stack;
        let stop = stack.runs.first().filter(|run| run.depth == 0)?.place?;
        let (_, code) = stack.dump.system_fields.iter().find(|(name, _)| name == "SY-SUBRC")?;
        let mut exceptions = call.arguments.iter().filter(|argument| argument.passing == Passing::Exceptions);
        let raised = exceptions.find(|exception| code != "0" && exception.value.constant() == Some(code))?;
        raised.name.clone().filter(|name| name != "OTHERS" && stop.subrc_source() == [place])
    }
}
