//! The kinds of statement.

/// What a statement is. `grammar` lists the forms of each kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `=`, `?=`, `+=` and the like, `MOVE` and `COMPUTE`.
    Assign,
    MoveCorresponding,
    /// `ADD`, `SUBTRACT`, `MULTIPLY` and `DIVIDE`.
    Calculate,
    /// `CLEAR`, `FREE` and `REFRESH`.
    Clear,

    /// A method call, with or without `CALL METHOD`.
    Call,
    CallFunction,
    Perform,
    CreateObject,
    CreateData,
    RaiseEvent,
    SetHandler,
    CallTransformation,
    /// `GET BADI`, `CALL BADI`, `CALL CUSTOMER-FUNCTION`, and places that others may enhance.
    Badi,

    If,
    ElseIf,
    Else,
    EndIf,
    Case,
    When,
    EndCase,
    Do,
    EndDo,
    While,
    EndWhile,
    Loop,
    EndLoop,
    /// `AT NEW`, `AT END OF`, `AT FIRST` and `AT LAST`.
    At,
    EndAt,
    Try,
    Catch,
    Cleanup,
    EndTry,
    /// `CATCH SYSTEM-EXCEPTIONS`.
    CatchSystem,
    /// Opens a rarer block, such as `TEST-SEAM` or `ON CHANGE OF`.
    Begin,
    /// Closes a [`Kind::Begin`] or a [`Kind::CatchSystem`].
    End,
    Check,
    Exit,
    Continue,
    Return,
    /// `LEAVE`, `STOP`, `REJECT`, `RETRY` and `RESUME`.
    Leave,

    /// Raises a classic exception.
    Raise,
    RaiseException,
    RaiseShortdump,
    Assert,
    Message,
    AuthorityCheck,

    ReadTable,
    Append,
    Insert,
    /// `MODIFY x FROM y` reads the same for an internal table and a database table. Only `x` tells.
    Modify,
    /// So does `DELETE x FROM y`.
    Delete,
    Collect,
    Sort,
    Describe,
    /// `ASSIGN`.
    AssignField,
    Unassign,
    GetReference,

    Concatenate,
    Split,
    Find,
    Replace,
    Shift,
    Condense,
    Translate,
    Convert,
    Write,

    Select,
    EndSelect,
    /// `OPEN CURSOR`, `FETCH` and `CLOSE CURSOR`.
    Cursor,
    DatabaseWrite,
    /// Also `WAIT`, which commits.
    Commit,
    Rollback,
    Eml,
    NativeSql,

    /// Declares a data object: `DATA`, `CONSTANTS`, `FIELD-SYMBOLS`, `PARAMETERS` and the like.
    Data,
    Types,
    IncludeType,
    Methods,
    Events,
    Interfaces,
    Aliases,
    Section,
    ClassDefinition,
    ClassImplementation,
    EndClass,
    Interface,
    EndInterface,
    /// Announces what stands elsewhere: `DEFERRED`, `LOAD`, `LOCAL FRIENDS` and `TYPE-POOLS`.
    Forward,
    Method,
    EndMethod,
    Form,
    EndForm,
    Function,
    EndFunction,
    Module,
    EndModule,
    /// Opens an event block, such as `START-OF-SELECTION`.
    Event,
    /// Opens a program or a pool, or lays out its selection screen.
    Report,
    Include,
    Define,
    MacroBody,
    EndDefine,
    /// Starts with a word that is no keyword, so it can only use a macro.
    Macro,

    /// Starts another program or a transaction.
    Submit,
    Dataset,
    /// Writes or deletes a data cluster.
    Export,
    Import,
    /// Creates or changes code.
    Generate,
    /// Shows a screen.
    Screen,
    /// Calls the kernel, the front end or the spool.
    System,
    /// Any other known statement. It stays within the program's memory.
    Other,
    Unknown,
}

impl Kind {
    /// Whether it only declares or frames code, so that nothing runs.
    pub fn is_declaration(self) -> bool {
        use Kind::*;
        let declares = matches!(self, Data | Types | IncludeType | Methods | Events | Interfaces | Aliases | Forward);
        let frames_class =
            matches!(self, Section | ClassDefinition | ClassImplementation | EndClass | Interface | EndInterface);
        let frames_code = matches!(self, Method | Form | Function | Module | Event | Report | Define | MacroBody);
        declares || frames_class || frames_code || self.ends_procedure() || self == EndDefine
    }

    pub fn ends_procedure(self) -> bool {
        matches!(self, Self::EndMethod | Self::EndForm | Self::EndFunction | Self::EndModule)
    }

    /// Whether every statement of this kind can set `sy-subrc`.
    pub(super) fn sets_subrc(self) -> bool {
        use Kind::*;
        let calls = matches!(self, RaiseEvent | SetHandler | Badi | Submit | Screen | System | Generate);
        let in_memory = matches!(self, ReadTable | Insert | Modify | Delete | EndLoop | Concatenate | Split | Find);
        let sql = matches!(self, Select | EndSelect | Cursor | DatabaseWrite | Commit | Rollback | Eml | NativeSql);
        let others = matches!(self, Replace | Convert | AuthorityCheck | Dataset | Import | Export | CatchSystem);
        calls || in_memory || sql || others || matches!(self, Other | Macro | Include | Unknown)
    }
}
