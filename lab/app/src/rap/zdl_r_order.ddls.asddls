// The RAP service in this folder has not been tried on an SAP system.
@AccessControl.authorizationCheck: #NOT_REQUIRED
@EndUserText.label: 'Orders'
@UI.headerInfo: { typeName: 'Order', typeNamePlural: 'Orders' }
define root view entity ZDL_R_ORDER
  as select from zdl_order
{
      @EndUserText.label: 'Order'
      @UI.lineItem: [{ position: 10 }, { type: #FOR_ACTION, dataAction: 'recalculate', label: 'Recalculate' }]
  key order_id    as OrderId,

      @Consumption.valueHelpDefinition: [{ entity: { name: 'ZDL_CUSTOMER_VH', element: 'CustomerId' } }]
      @EndUserText.label: 'Customer'
      @UI.lineItem: [{ position: 20 }]
      @UI.selectionField: [{ position: 10 }]
      customer_id as CustomerId,

      @EndUserText.label: 'Product'
      @UI.lineItem: [{ position: 30 }]
      product     as Product,

      @EndUserText.label: 'Quantity'
      @UI.lineItem: [{ position: 40 }]
      quantity    as Quantity,

      @EndUserText.label: 'Unit price'
      @UI.lineItem: [{ position: 50 }]
      unit_price  as UnitPrice,

      @EndUserText.label: 'Currency'
      @UI.lineItem: [{ position: 60 }]
      currency    as Currency,

      @EndUserText.label: 'Total in euros'
      @UI.lineItem: [{ position: 70 }]
      total       as Total
}
