* What every program can name without declaring it, and a few types that every system has.
TYPES: abap_bool TYPE c LENGTH 1, abap_boolean TYPE c LENGTH 1, xsdboolean TYPE c LENGTH 1, flag TYPE c LENGTH 1,
       xfeld TYPE c LENGTH 1, boole_d TYPE c LENGTH 1, mandt TYPE c LENGTH 3, spras TYPE c LENGTH 1,
       waers TYPE c LENGTH 5, meins TYPE c LENGTH 3, syuname TYPE c LENGTH 12, sysubrc TYPE i, sytabix TYPE i,
       dats TYPE d, datum TYPE d, sydatum TYPE d, tims TYPE t, uzeit TYPE t, syuzeit TYPE t, int4 TYPE i,
       timestamp TYPE p LENGTH 8, timestampl TYPE p LENGTH 11 DECIMALS 7,
       sysuuid_x16 TYPE x LENGTH 16, sysuuid_c32 TYPE c LENGTH 32, sysuuid_c22 TYPE c LENGTH 22,
       string_table TYPE STANDARD TABLE OF string WITH DEFAULT KEY,
       stringtab TYPE STANDARD TABLE OF string WITH DEFAULT KEY.
TYPES: BEGIN OF syst,
         subrc TYPE i, tabix TYPE i, index TYPE i, dbcnt TYPE i, fdpos TYPE i, tfill TYPE i,
         datum TYPE d, datlo TYPE d, uzeit TYPE t, timlo TYPE t, zonlo TYPE c LENGTH 6,
         mandt TYPE mandt, uname TYPE syuname, langu TYPE spras, sysid TYPE c LENGTH 8, batch TYPE c LENGTH 1,
         repid TYPE c LENGTH 40, cprog TYPE c LENGTH 40, tcode TYPE c LENGTH 20, ucomm TYPE c LENGTH 70,
         abcde TYPE c LENGTH 26, msgid TYPE c LENGTH 20, msgty TYPE c LENGTH 1, msgno TYPE n LENGTH 3,
         msgv1 TYPE c LENGTH 50, msgv2 TYPE c LENGTH 50, msgv3 TYPE c LENGTH 50, msgv4 TYPE c LENGTH 50,
       END OF syst,
       sy TYPE syst.
DATA: sy TYPE syst, syst TYPE syst.
CONSTANTS: abap_true TYPE abap_bool VALUE 'X', abap_false TYPE abap_bool VALUE ' ',
           abap_undefined TYPE abap_bool VALUE '-', space TYPE c LENGTH 1 VALUE ' '.
