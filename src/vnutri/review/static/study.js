// The bar above a dish that says where it stands in its study.

// Called each time that a dish is shown. `reload()` fetches the dish and shows it again.
export function showStudy(id, dish, reload) {}
