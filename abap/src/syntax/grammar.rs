//! The forms of ABAP's statements, in the notation that `pattern` explains.
//!
//! A form starts with its keyword, or with several between slashes. The first form that takes the whole statement wins.

use super::Kind::{self, *};

pub(super) const FRAGMENTS: &[(&str, &str)] = &[
    ("result", "ASSIGNING bind:assigning [ CASTING ] [ ELSE UNASSIGN ] | REFERENCE INTO write:into"),
    ("row", "$result | INTO write:into | TRANSPORTING NO FIELDS"),
    ("key", "USING KEY name"),
    ("range", "FROM read:from | TO read:to | STEP read | $key"),
    ("lines", "INITIAL LINE | LINES OF read:source { FROM read:from | STEP read | $key } | read:source"),
    ("pairs", "[ name COMPONENTS ] pair:key { pair:key }"),
    (
        "columns",
        "column:component { !WHERE !TRANSPORTING !INTO !ASSIGNING !REFERENCE !BINARY !WITH !INDEX !FROM column:component }",
    ),
    ("mode", "IN ( CHARACTER | BYTE ) MODE"),
    ("case", "( IGNORING | RESPECTING ) CASE"),
    ("occurrence", "( FIRST OCCURRENCE | ALL OCCURRENCES | ALL OCCURENCES ) OF"),
    ("section", "SECTION [ OFFSET read:from ] [ LENGTH read:to ] OF"),
    ("sought", "( SUBSTRING | REGEX | PCRE ) !IN read | read"),
    ("cluster", "MEMORY [ ID read ] | ( DATABASE | SHARED MEMORY | SHARED BUFFER ) @changes"),
];

#[rustfmt::skip]
pub(super) const FORMS: &[(Kind, &str)] = &[
    // Values
    (Assign, "MOVE [ EXACT ] read:source ( TO | ?= | ? TO ) write:target"),
    (Assign, "COMPUTE [ EXACT ] write:target ( = | ?= ) read:source"),
    (Assign, "PACK/UNPACK read:source TO write:target"),
    (MoveCorresponding, "MOVE-CORRESPONDING [ EXACT ] read:source TO change:target { EXPANDING NESTED TABLES | KEEPING TARGET LINES }"),
    (Calculate, "ADD/ADD-CORRESPONDING read:source TO change:target"),
    (Calculate, "SUBTRACT/SUBTRACT-CORRESPONDING read:source FROM change:target"),
    (Calculate, "MULTIPLY/DIVIDE/MULTIPLY-CORRESPONDING/DIVIDE-CORRESPONDING change:target BY read:source"),
    (Other, "FREE MEMORY ID read"),
    (System, "FREE OBJECT change @names"),
    (Other, "REFRESH CONTROL @reads"),
    (Clear, "CLEAR/FREE/REFRESH write:target [ WITH read:source ] [ $mode ]"),
    (AssignField, "ASSIGN ( COMPONENT read:component OF STRUCTURE read:source | TABLE FIELD read:source | read:source ) \
        [ INCREMENT read ] TO bind:target { ELSE UNASSIGN | RANGE read | [ CASTING ] ( TYPE HANDLE read | TYPE name:type \
        | LIKE read | DECIMALS read ) | CASTING }"),
    (Unassign, "UNASSIGN bind:target"),
    (GetReference, "GET REFERENCE OF read:source INTO write:target"),
    (CreateData, "CREATE DATA write:target [ @typing ]"),
    (Describe, "DESCRIBE TABLE read:table { ( LINES | KIND | OCCURS ) write:into }"),
    (Describe, "DESCRIBE FIELD read:source { $mode | ( TYPE | COMPONENTS | LENGTH | DECIMALS | OUTPUT-LENGTH | HELP-ID \
        | EDIT MASK | INTO ) write:into }"),
    (Describe, "DESCRIBE DISTANCE BETWEEN read AND read INTO write:into [ $mode ]"),
    (Other, "DESCRIBE LIST @changes"),
    (Other, "SCAN ABAP-SOURCE read:source @changes"),

    // Calls
    (System, "CALL METHOD OF read @changes"),
    (Call, "CALL METHOD @method"),
    (CallFunction, "CALL FUNCTION @function"),
    (CallFunction, "RECEIVE RESULTS FROM FUNCTION @function"),
    (Perform, "PERFORM @form"),
    (System, "CREATE OBJECT write:target AREA HANDLE @changes"),
    (CreateObject, "CREATE OBJECT write:target [ FOR TESTING ] @creation"),
    (System, "CREATE OBJECT write:target @reads"),
    (RaiseEvent, "RAISE EVENT @event"),
    (SetHandler, "SET HANDLER member:name { !FOR !ACTIVATION member:name } [ FOR ( ALL INSTANCES | read:source ) ] [ ACTIVATION read ]"),
    (CallTransformation, "CALL TRANSFORMATION name:name { ( OPTIONS | PARAMETERS | OBJECTS ) { pair | !SOURCE !RESULT !OPTIONS read } \
        | SOURCE ( XML read:source | pair:source { pair:source } | read:source ) \
        | RESULT ( XML change:target | name = write:target { name = write:target } | change:target ) }"),
    (Badi, "GET BADI write:target @reads"),
    (Badi, "CALL ( BADI | CUSTOMER-FUNCTION ) @foreign"),
    (Badi, "ENHANCEMENT-POINT/ENHANCEMENT-SECTION @names"),

    // Control
    (If, "IF test:condition"),
    (ElseIf, "ELSEIF test:condition"),
    (Else, "ELSE"),
    (EndIf, "ENDIF"),
    (Case, "CASE [ TYPE OF ] read:source"),
    (When, "WHEN OTHERS"),
    (When, "WHEN TYPE name:class [ INTO write:into ]"),
    (When, "WHEN read:source { OR read:source }"),
    (EndCase, "ENDCASE"),
    (Do, "DO [ read:times TIMES ] { VARYING write FROM read NEXT read [ RANGE read ] }"),
    (EndDo, "ENDDO"),
    (While, "WHILE test:condition { VARY write FROM read NEXT read [ RANGE read ] }"),
    (EndWhile, "ENDWHILE"),
    (Loop, "LOOP AT read:table { $row | $range | WHERE filter:where } [ GROUP BY ( @grouping | read ) \
        { ASCENDING | DESCENDING | AS TEXT | WITHOUT MEMBERS | $row } ]"),
    (Loop, "LOOP AT GROUP read:table { $row | WHERE filter:where } [ GROUP BY @changes ]"),
    (Loop, "LOOP"),
    (Loop, "PROVIDE @changes"),
    (EndLoop, "ENDLOOP/ENDPROVIDE"),
    (Event, "AT ( SELECTION-SCREEN | LINE-SELECTION | USER-COMMAND ) @names"),
    (At, "AT ( FIRST | LAST | ( NEW | END OF ) column:component )"),
    (EndAt, "ENDAT"),
    (Try, "TRY"),
    (CatchSystem, "CATCH SYSTEM-EXCEPTIONS @names"),
    (Catch, "CATCH [ BEFORE UNWIND ] name:class { !INTO name:class } [ INTO write:into ]"),
    (Cleanup, "CLEANUP [ INTO write:into ]"),
    (EndTry, "ENDTRY"),
    (Begin, "TEST-SEAM/TEST-INJECTION name:name"),
    (Begin, "ON CHANGE OF read:source { OR read:source }"),
    (End, "END-TEST-SEAM/END-TEST-INJECTION/ENDON/ENDCATCH"),
    (Check, "CHECK test:condition"),
    (Exit, "EXIT [ FROM ( STEP-LOOP | SQL ) ]"),
    (Continue, "CONTINUE"),
    (Return, "RETURN [ read:source ]"),
    (Submit, "LEAVE TO [ CURRENT ] TRANSACTION @reads"),
    (Leave, "LEAVE/STOP/REJECT/RETRY/RESUME @reads"),

    // Stops
    (RaiseException, "RAISE [ RESUMABLE ] EXCEPTION ( !TYPE read:source | @creation )"),
    (RaiseShortdump, "RAISE SHORTDUMP ( !TYPE read:source | @creation )"),
    (Eml, "RAISE ENTITY EVENT @eml"),
    (Raise, "RAISE name:name"),
    (Assert, "ASSERT test:condition"),
    (Assert, "ASSERT [ ID name [ SUBKEY read ] ] [ FIELDS { !CONDITION read } ] CONDITION test:condition"),
    (Message, "MESSAGE ( ID read | @message | read:source ) { TYPE read:type | NUMBER read | DISPLAY LIKE read | RAISING name:name \
        | INTO write:into | WITH read { !DISPLAY !RAISING !INTO read } }"),
    (AuthorityCheck, "AUTHORITY-CHECK OBJECT read:source [ FOR USER read ] { ID read ( FIELD read | DUMMY ) }"),

    // Internal tables
    (ReadTable, "READ TABLE read:table { $row | INDEX read:index | $key | FROM read:source | WITH TABLE KEY $pairs \
        | WITH KEY ( $pairs | [ = ] read:source ) | WHERE filter:where | BINARY SEARCH \
        | ( COMPARING | TRANSPORTING ) ( ALL FIELDS | NO FIELDS | $columns ) }"),
    (Append, "APPEND LINES OF read:source [ FROM read:from ] TO read:to { STEP read | $key } TO change:table"),
    (Append, "APPEND $lines TO change:table [ SORTED BY column:component ] [ $result ]"),
    (Append, "APPEND change:table [ SORTED BY column:component ]"),
    (Generate, "INSERT/DELETE ( REPORT | TEXTPOOL | DYNPRO ) !INTO !FROM !WHERE !INDEX read @changes"),
    (DatabaseWrite, "INSERT INTO name:database @sql"),
    (Insert, "INSERT $lines [ TO read:to ] [ $key ] INTO ( TABLE change:table | change:table ) { INDEX read:index | $result }"),
    (Insert, "INSERT ( TABLE change:table | change:table INDEX read:index )"),
    (Insert, "INSERT change:table"),
    (DatabaseWrite, "INSERT/UPDATE/MERGE name:database @sql"),
    (Eml, "MODIFY/READ ( ENTITIES | ENTITY | AUGMENTING ) !FROM !INDEX @eml"),
    (Other, "MODIFY SCREEN [ FROM read ]"),
    (Other, "MODIFY/READ ( CURRENT LINE | LINE !FROM !INDEX ) @changes"),
    (Modify, "MODIFY ( TABLE !FROM change:table | change:table ) { FROM !TABLE read:source | INDEX read:index | $key | $result \
        | TRANSPORTING $columns | WHERE filter:where }"),
    (DatabaseWrite, "MODIFY name:database @sql"),
    (Export, "DELETE FROM $cluster"),
    (DatabaseWrite, "DELETE FROM name:database @sql"),
    (Dataset, "OPEN/CLOSE/DELETE/TRUNCATE/SET DATASET !WHERE !INDEX !FROM @changes"),
    (Delete, "DELETE ADJACENT DUPLICATES FROM change:table [ $key ] [ COMPARING ( ALL FIELDS | $columns ) ]"),
    (Delete, "DELETE TABLE change:table [ FROM read:source [ $key ] | WITH TABLE KEY $pairs ]"),
    (Delete, "DELETE change:table { INDEX read:index | FROM !TABLE read:from | TO read:to | STEP read | $key | WHERE filter:where }"),
    (DatabaseWrite, "DELETE name:database @sql"),
    (Collect, "COLLECT ( read:source INTO change:table | change:table ) [ $result ]"),
    (Sort, "SORT change:table { STABLE | ASCENDING | DESCENDING | AS TEXT | BY column:component | column:component }"),

    // Texts and bytes
    (Concatenate, "CONCATENATE ( LINES OF read:source | read:source { !INTO read:source } ) INTO write:into \
        { $mode | SEPARATED BY read | RESPECTING BLANKS }"),
    (Split, "SPLIT read:source AT read INTO ( TABLE write:into | write:into { !IN write:into } ) [ $mode ]"),
    (Find, "FIND [ $occurrence ] $sought IN ( TABLE read:source [ FROM read [ OFFSET read ] ] [ TO read [ OFFSET read ] ] \
        | [ $section ] read:source ) { $mode | $case | MATCH ( COUNT | OFFSET | LENGTH | LINE ) write:into | RESULTS write:into \
        | SUBMATCHES write:into { !MATCH !RESULTS !IGNORING !RESPECTING !IN write:into } }"),
    (Find, "SEARCH read:source FOR read @reads"),
    (Replace, "REPLACE $section change:target WITH read:source [ $mode ]"),
    (Replace, "REPLACE [ $occurrence ] $sought { $mode | $case | VERBATIM | WITH read:source | LENGTH read \
        | ( INTO | IN TABLE | IN [ $section ] ) change:target | REPLACEMENT ( COUNT | OFFSET | LENGTH | LINE ) write:into \
        | RESULTS write:into | ( FROM | TO | OFFSET ) read }"),
    (Shift, "SHIFT change:target { BY read:times [ PLACES ] | UP TO read | LEFT | RIGHT | CIRCULAR | $mode \
        | DELETING ( LEADING | TRAILING ) read }"),
    (Condense, "CONDENSE change:target [ NO-GAPS ]"),
    (Translate, "TRANSLATE change:target ( TO ( UPPER | LOWER ) CASE | USING read )"),
    (Replace, "OVERLAY change:target WITH read:source [ ONLY read ]"),
    (Convert, "CONVERT ( TIME STAMP | UTCLONG ) read:source [ TIME ZONE read ] INTO { TIME ZONE read \
        | ( DATE | TIME | DAYLIGHT SAVING TIME | FRACTIONAL SECONDS ) write:into }"),
    (Convert, "CONVERT { ( DATE | TIME | DAYLIGHT SAVING TIME | FRACTIONAL SECONDS | TEXT | INVERTED-DATE ) read:source } \
        INTO ( TIME STAMP | UTCLONG | SORTABLE CODE | INVERTED-DATE | DATE ) write:into [ TIME ZONE read ]"),
    (Write, "WRITE read:source TO write:target @reads"),
    (Write, "WRITE [ AT ] [ @position ] [ read:source ] { !TO read | = } [ TO write:target @reads ]"),
    (Other, "GET BIT read OF read:source INTO write:into"),
    (Other, "SET BIT read OF change:target [ TO read:source ]"),

    // The database
    (Select, "SELECT/WITH @sql"),
    (EndSelect, "ENDSELECT/ENDWITH"),
    (Cursor, "OPEN CURSOR [ WITH HOLD ] [ @at ] write:target FOR @sql"),
    (Cursor, "FETCH NEXT CURSOR [ @at ] read:source @sql"),
    (Cursor, "CLOSE CURSOR [ @at ] change:target"),
    (Commit, "COMMIT ENTITIES @eml"),
    (Commit, "COMMIT/WAIT @reads"),
    (Rollback, "ROLLBACK @reads"),
    (Eml, "GET PERMISSIONS @eml"),
    (Eml, "SET LOCKS @eml"),
    (NativeSql, "EXEC SQL @names"),
    (NativeSql, "ENDEXEC"),
    (NativeSql, "CALL DATABASE PROCEDURE @changes"),
    (Generate, "EXPORT ( DYNPRO | NAMETAB ) !TO !FROM != @changes"),
    (Export, "EXPORT { name ( = | FROM ) read:source | !TO read:source } TO ( ( DATA BUFFER | INTERNAL TABLE ) write:target \
        | $cluster ) [ COMPRESSION name ]"),
    (Import, "IMPORT { name ( = | TO ) write:target | !FROM write:target } FROM ( MEMORY [ ID read ] | DATA BUFFER read:source \
        | INTERNAL TABLE read:source | ( DATABASE | SHARED ) @changes ) @reads"),

    // Declarations
    (Data, "DATA/CLASS-DATA/STATICS/CONSTANTS/FIELD-SYMBOLS/PARAMETERS/PARAMETER/SELECT-OPTIONS/RANGES/NODES/CONTROLS @declaration"),
    (Data, "TABLES [ * ] @declaration"),
    (Types, "TYPES @declaration"),
    (IncludeType, "INCLUDE ( TYPE | STRUCTURE ) name:name [ AS name [ RENAMING WITH SUFFIX name:component ] ]"),
    (Include, "INCLUDE name:name [ IF FOUND ]"),
    (Methods, "METHODS/CLASS-METHODS @signature"),
    (Events, "EVENTS/CLASS-EVENTS @signature"),
    (Interfaces, "INTERFACES name:name @names"),
    (Aliases, "ALIASES name:name FOR name:source"),
    (Section, "PUBLIC/PROTECTED/PRIVATE SECTION"),
    (Forward, "CLASS name:name DEFINITION ( DEFERRED [ PUBLIC ] | LOAD | LOCAL FRIENDS { name:friend } )"),
    (ClassDefinition, "CLASS name:name DEFINITION { PUBLIC | FINAL | ABSTRACT | INHERITING FROM name:class | FOR TESTING \
        | CREATE ( PUBLIC | PROTECTED | PRIVATE ) | RISK LEVEL ( HARMLESS | DANGEROUS | CRITICAL ) \
        | DURATION ( SHORT | MEDIUM | LONG ) | SHARED MEMORY ENABLED | FOR ( BEHAVIOR | EVENTS ) OF name \
        | [ GLOBAL ] FRIENDS { name:friend } }"),
    (ClassImplementation, "CLASS name:name IMPLEMENTATION"),
    (EndClass, "ENDCLASS"),
    (Forward, "INTERFACE name:name ( DEFERRED [ PUBLIC ] | LOAD )"),
    (Interface, "INTERFACE name:name [ PUBLIC ]"),
    (EndInterface, "ENDINTERFACE"),
    (Forward, "TYPE-POOLS/FIELD-GROUPS/INFOTYPES name:name @names"),
    (Method, "METHOD name:name [ BY ( DATABASE | KERNEL ) @names ]"),
    (EndMethod, "ENDMETHOD"),
    (Form, "FORM @signature"),
    (EndForm, "ENDFORM"),
    (Function, "FUNCTION @signature"),
    (EndFunction, "ENDFUNCTION"),
    (Module, "MODULE name:name [ INPUT | OUTPUT ]"),
    (EndModule, "ENDMODULE"),
    (Event, "LOAD-OF-PROGRAM/INITIALIZATION/START-OF-SELECTION/END-OF-SELECTION/TOP-OF-PAGE/END-OF-PAGE @names"),
    (Report, "REPORT/PROGRAM/FUNCTION-POOL/CLASS-POOL/INTERFACE-POOL/TYPE-POOL [ name:name ] @names"),
    (Report, "SELECTION-SCREEN/ENHANCEMENT/ENDENHANCEMENT/END-ENHANCEMENT-SECTION @names"),
    (Define, "DEFINE name:name"),
    (EndDefine, "END-OF-DEFINITION"),

    // Beyond the program's memory
    (Submit, "SUBMIT name:name @reads"),
    (Submit, "CALL ( TRANSACTION | DIALOG ) @changes"),
    (Dataset, "READ/GET DATASET read:source @changes"),
    (Dataset, "TRANSFER @reads"),
    (Generate, "GENERATE/SYNTAX-CHECK/EDITOR-CALL @changes"),
    (Screen, "CALL ( SCREEN | SELECTION-SCREEN | SUBSCREEN ) @reads"),
    (System, "CALL read @changes"),
    (System, "SYSTEM-CALL/COMMUNICATION @changes"),
    (System, "GET/SET PROPERTY @changes"),
    (System, "NEW-PAGE PRINT @reads"),

    // Lists, screens and settings of the session
    (Other, "GET ( TIME STAMP FIELD | TIME FIELD | RUN TIME FIELD | PARAMETER ID read FIELD ) write:into"),
    (Other, "GET TIME"),
    (Other, "GET ( CURSOR | LOCALE | PF-STATUS ) @changes"),
    (Other, "READ ( REPORT | TEXTPOOL ) read:source INTO write:into @reads"),
    (Other, "SET ( PARAMETER | PF-STATUS | TITLEBAR | SCREEN | CURSOR | LANGUAGE | LOCALE | COUNTRY | UPDATE TASK | BLANK \
        | MARGIN | LEFT | USER-COMMAND | EXTENDED | RUN TIME | HOLD DATA ) @reads"),
    (Other, "ULINE/SKIP/NEW-LINE/NEW-PAGE/FORMAT/POSITION/BACK/RESERVE/HIDE/SCROLL/WINDOW/PRINT-CONTROL/SUPPRESS/SUM @reads"),
    (Other, "BREAK-POINT/BREAK/LOG-POINT/EXTRACT @reads"),
];
