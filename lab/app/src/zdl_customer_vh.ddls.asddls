@AccessControl.authorizationCheck: #NOT_REQUIRED
@EndUserText.label: 'Customer value help'
define view entity ZDL_CUSTOMER_VH
  as select from zdl_customer
{
      @Consumption.valueHelpDefinition: [{ entity: { name: 'ZDL_CUSTOMER_VH', element: 'CustomerId' } }]
  key customer_id as CustomerId,
      name        as Name,
      city        as City
}
