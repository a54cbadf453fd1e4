"! Values for the parameters LEVEL and QUIT of an assertion, as every release on premises has them.
INTERFACE if_aunit_constants PUBLIC.
  CONSTANTS: tolerable TYPE i VALUE 0,
             critical  TYPE i VALUE 1,
             fatal     TYPE i VALUE 2.
  CONSTANTS: no      TYPE i VALUE 0,
             method  TYPE i VALUE 1,
             class   TYPE i VALUE 2,
             program TYPE i VALUE 3.
  CONSTANTS: BEGIN OF severity,
               low    TYPE i VALUE 0,
               medium TYPE i VALUE 1,
               high   TYPE i VALUE 2,
             END OF severity.
  CONSTANTS: BEGIN OF quit,
               no   TYPE i VALUE 0,
               test TYPE i VALUE 1,
             END OF quit.
ENDINTERFACE.
