<?xml version="1.0" encoding="utf-8"?>
<abapGit version="v1.0.0" serializer="LCL_OBJECT_FUGR" serializer_version="v1.0.0">
 <asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values>
   <FUNCTIONS>
    <item>
     <FUNCNAME>Z_SD_AVERAGE_PRICE</FUNCNAME>
     <EXPORT>
      <RSEXP><PARAMETER>EV_PRICE</PARAMETER><TYP>ZSD_LINE-AMOUNT</TYP></RSEXP>
     </EXPORT>
     <TABLES>
      <RSTBL><PARAMETER>IT_LINES</PARAMETER><DBSTRUCT>ZSD_LINE</DBSTRUCT></RSTBL>
     </TABLES>
    </item>
   </FUNCTIONS>
  </asx:values>
 </asx:abap>
</abapGit>
