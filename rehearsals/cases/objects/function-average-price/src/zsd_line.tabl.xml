<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_TABL" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <DD02V><TABNAME>ZSD_LINE</TABNAME><TABCLASS>INTTAB</TABCLASS></DD02V>
   <DD03P_TABLE>
    <DD03P><FIELDNAME>MATNR</FIELDNAME><DATATYPE>CHAR</DATATYPE><LENG>000018</LENG></DD03P>
    <DD03P><FIELDNAME>QUANTITY</FIELDNAME><DATATYPE>INT4</DATATYPE><LENG>000010</LENG></DD03P>
    <DD03P><FIELDNAME>AMOUNT</FIELDNAME><DATATYPE>DEC</DATATYPE><LENG>000013</LENG><DECIMALS>000002</DECIMALS></DD03P>
   </DD03P_TABLE>
  </asx:values>
 </asx:abap>
</abapGit>
