const ui = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#api",
  deepLinking: true,
  validatorUrl: null,
  // The document's first server is for generated clients. This page calls the one that served it.
  onComplete: () => ui.oas3Actions.setSelectedServer("."),
});
