// What has been typed but not sent outlives the drawing of a new page.

const TEXT_FIELDS = "textarea, input:not([type=checkbox])";
const former = new Map(); // each view's text fields, as they were last on show

/** Call before the page changes. The result carries the drafts over into the new page. */
export function holdDrafts(main, leaving) {
  const focused = document.activeElement;
  const held = [...main.querySelectorAll(TEXT_FIELDS)].map((field) => {
    const { id, value, defaultValue, selectionStart, selectionEnd, scrollTop } = field;
    const typing = field === focused;
    return { id, value, defaultValue, selectionStart, selectionEnd, scrollTop, typing };
  });
  former.set(leaving, held);
  return (view) => {
    for (const old of former.get(view) ?? []) restore(old, document.getElementById(old.id));
    main.querySelectorAll("textarea").forEach(fit);
  };
}

/** A draft gives way only to a link that puts other text in its field. */
function restore(old, field) {
  if (!field) return;
  const isDraft = old.value !== old.defaultValue;
  if (isDraft && (old.typing || field.defaultValue === old.defaultValue)) field.value = old.value;
  const [same, end] = [field.value === old.value, field.value.length];
  field.setSelectionRange(same ? old.selectionStart : end, same ? old.selectionEnd : end);
  field.scrollTop = old.scrollTop;
}

/** As tall as its text. */
export function fit(textarea) {
  const { scrollTop, style } = textarea;
  style.height = "auto";
  style.height = `${textarea.scrollHeight + textarea.offsetHeight - textarea.clientHeight}px`;
  textarea.scrollTop = scrollTop;
}
