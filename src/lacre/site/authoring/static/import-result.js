// Puts an address that only reads in the place of the request that sealed, for Back and reload.
export function leaveTheRequestBehind() {
  const result = document.getElementById("result");
  if (result) history.replaceState(null, "", result.dataset.address);
}

leaveTheRequestBehind();
