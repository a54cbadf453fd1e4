//! Declarations of data and types.

use std::ops::Range;

use super::parser::Parser;
use super::statement::Detail;
use super::{Expr, Usage};

#[derive(Debug, Clone)]
pub struct Declaration {
    pub name: String,
    pub form: Form,
    pub typing: Option<Typing>,
    /// After `VALUE` or `DEFAULT`.
    pub value: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Single,
    /// `BEGIN OF`
    Begin,
    /// `END OF`
    End,
}

/// What follows a declared name, such as `TYPE SORTED TABLE OF REF TO zcl_a WITH UNIQUE KEY table_line`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Typing {
    pub span: Range<usize>,
    /// The type or data object at its core, such as `ZCL_A=>TY_ROW-PRICE`. Empty for a generic table.
    pub name: String,
    /// Whether the name is that of a data object.
    pub like: bool,
    pub reference: bool,
    pub wrapping: Wrapping,
    /// The components of the primary key. Empty for the default key and the empty key.
    pub key: Vec<String>,
    pub unique: bool,
    pub length: Option<u32>,
    pub decimals: Option<u32>,
    pub header_line: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wrapping {
    #[default]
    None,
    LineOf,
    RangeOf,
    Table(Access),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Standard,
    Sorted,
    Hashed,
    Any,
}

const WRAPPINGS: [(&str, Wrapping); 8] = [
    ("LINE OF", Wrapping::LineOf),
    ("RANGE OF", Wrapping::RangeOf),
    ("STANDARD TABLE", Wrapping::Table(Access::Standard)),
    ("SORTED TABLE", Wrapping::Table(Access::Sorted)),
    ("HASHED TABLE", Wrapping::Table(Access::Hashed)),
    ("ANY TABLE", Wrapping::Table(Access::Any)),
    ("INDEX TABLE", Wrapping::Table(Access::Any)),
    ("TABLE", Wrapping::Table(Access::Standard)),
];

impl Parser<'_> {
    /// What follows `DATA`, `TYPES` and their kin.
    pub fn declaration(&mut self) -> Option<()> {
        let forms = [("BEGIN OF", Form::Begin), ("END OF", Form::End)];
        let form = forms.into_iter().find(|(words, _)| self.keyword(words).is_some()).map_or(Form::Single, |(_, f)| f);
        if form != Form::Single {
            let _ =
                self.keyword("COMMON PART").or_else(|| self.peek(1).and(self.keyword("ENUM").or(self.keyword("MESH"))));
        }
        let is_nameless = self.is_done() && form != Form::Single;
        let name = if is_nameless { String::new() } else { self.take_name()? };
        let start = self.at.min(self.tokens.len() - 1);
        let length =
            if self.is_glued(0) && self.eat("(") { Some(self.size()?).filter(|_| self.eat(")")) } else { None };
        let mut typing = self.attempt(Self::typing);
        if let Some(length) = length {
            typing.get_or_insert_with(|| self.plain_typing(start, "C")).length = length;
        }
        let mut value = None;
        while !self.is_done() {
            if self.keyword("VALUE IS INITIAL").or_else(|| self.keyword("READ-ONLY")).is_some() {
                continue;
            } else if self.keyword("VALUE").or_else(|| self.keyword("DEFAULT")).is_some() {
                value = Some(self.value()?);
            } else if self.keyword("FOR").is_some() {
                let name = self.name_or_dynamic()?.path().unwrap_or_default();
                let plain = self.plain_typing(start, &name);
                typing = Some(Typing { like: true, wrapping: Wrapping::RangeOf, header_line: true, ..plain });
            } else if self.keyword("OCCURS").is_some() {
                self.size()?;
                let mut rows = typing.take().unwrap_or_else(|| self.plain_typing(start, "C"));
                rows.header_line = self.eat("WITH HEADER LINE") || form == Form::Begin;
                rows.wrapping =
                    if rows.wrapping == Wrapping::RangeOf { rows.wrapping } else { Wrapping::Table(Access::Standard) };
                typing = Some(rows);
            } else if self.eat("LENGTH") {
                let length = self.size()?;
                typing.get_or_insert_with(|| self.plain_typing(start, "C")).length = length;
            } else {
                // Options of a selection screen, of an enumeration and the like.
                self.at += 1;
            }
        }
        self.detail = Detail::Declaration(Declaration { name, form, typing, value }.into());
        Some(())
    }

    fn plain_typing(&self, start: usize, name: &str) -> Typing {
        Typing { span: self.span_from(start), name: name.to_owned(), ..Typing::default() }
    }

    /// A length. The inner `None` is a constant's name.
    fn size(&mut self) -> Option<Option<u32>> {
        let literal = self.peek(0)?.constant().map(str::parse::<u32>);
        if literal.is_some() {
            self.at += 1;
        } else {
            self.take_name()?;
        }
        Some(literal.and_then(Result::ok))
    }

    pub fn typing(&mut self) -> Option<Typing> {
        let start = self.at;
        let mut typing = Typing { like: !self.is("TYPE"), ..Typing::default() };
        ["TYPE", "LIKE", "STRUCTURE"].into_iter().find(|word| self.eat(word))?;
        typing.wrapping = WRAPPINGS.into_iter().find(|(words, _)| self.eat(words)).unwrap_or_default().1;
        let is_table = matches!(typing.wrapping, Wrapping::Table(_));
        if self.eat("FOR") || self.eat("STRUCTURE FOR") || self.eat("RESPONSE FOR") || self.eat("REQUEST FOR") {
            typing.name = self.derived_type()?;
        } else if !is_table || self.eat("OF") {
            typing.reference = self.eat("REF TO");
            typing.name = self.take_name()?;
            if self.is_glued(0) && self.eat("[") {
                self.expect("]")?;
                typing.name += "[]";
            }
        }
        loop {
            if self.is_at(1, "TYPE") || self.is_at(1, "LIKE") {
                break;
            } else if self.eat("LENGTH") {
                typing.length = self.size()?;
            } else if self.eat("DECIMALS") {
                typing.decimals = self.size()?;
            } else if self.eat("INITIAL SIZE") {
                self.size()?;
            } else if self.eat("WITH HEADER LINE") {
                typing.header_line = true;
            } else if self.attempt(|parser| parser.table_key(&mut typing)).is_none() {
                break;
            }
        }
        Some(Typing { span: self.span_from(start), ..typing })
    }

    /// A type that a behavior definition gives, such as `TABLE FOR UPDATE z_order\\item`. It resolves to nothing.
    fn derived_type(&mut self) -> Option<String> {
        let mut name = String::from("FOR");
        let is_own = |word: &str| {
            let kinds = "CREATE UPDATE DELETE READ ACTION FUNCTION RESULT IMPORT REQUEST FAILED REPORTED MAPPED LATE EARLY \
                LINK KEY OF LOCK FEATURES INSTANCE GLOBAL AUTHORIZATION DETERMINATION VALIDATION EVENT CHANGE PERMISSIONS";
            kinds.split(' ').any(|kind| kind == word)
        };
        while self.word().is_some_and(is_own) && self.peek(1).is_some() {
            self.at += 1;
        }
        name += " ";
        Some(name + &self.take_name()?)
    }

    fn table_key(&mut self, typing: &mut Typing) -> Option<()> {
        ["WITH", "WITHOUT"].into_iter().find(|word| self.eat(word))?;
        if self.eat("EMPTY KEY") || self.eat("FURTHER SECONDARY KEYS") {
            return Some(());
        }
        let unique = self.eat("UNIQUE");
        self.eat("NON-UNIQUE");
        let is_secondary = self.eat("SORTED") || self.eat("HASHED");
        let is_default = self.eat("DEFAULT");
        self.expect("KEY")?;
        let mut key = Vec::new();
        let ends = ["WITH", "WITHOUT", "INITIAL SIZE", "READ-ONLY", "VALUE IS INITIAL"];
        while !is_default && self.word().is_some() && !ends.iter().any(|words| self.sees(words)) {
            match self.take_name()? {
                word if word == "COMPONENTS" && !key.is_empty() => key.clear(),
                component => key.push(component),
            }
        }
        if !is_secondary {
            (typing.key, typing.unique) = (key, unique);
        }
        Some(())
    }

    /// The typing of `CREATE DATA` or a cast, which may be dynamic.
    pub fn runtime_typing(&mut self) -> Option<()> {
        let start = self.at;
        let Some(typing) = self.attempt(|parser| parser.typing().filter(|_| parser.is_done())) else {
            return self.rest(Usage::Read);
        };
        self.push(super::Slot::Type, Usage::Name, self.node(start, super::ExprKind::Name(typing.name)));
        Some(())
    }
}
