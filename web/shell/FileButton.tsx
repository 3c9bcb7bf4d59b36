import type { ComponentChildren, JSX } from "preact";
import type { InputFile } from "../../wasm/api.js";
import { chosenFiles, withTablesCopied } from "../state/intake.js";

interface FileButtonProps {
  primary?: boolean;
  folder?: boolean;
  /** For a screen reader, where the text alone does not say enough. */
  label?: string;
  onFiles(files: InputFile[]): unknown;
  children: ComponentChildren;
}

export function FileButton({ primary, folder, label, onFiles, children }: FileButtonProps): JSX.Element {
  // No `accept`: with it, iOS greys out extensions that it does not know.
  return (
    <label class={primary ? "button primary" : "button"}>
      {children}
      <input
        type="file"
        multiple
        aria-label={label}
        ref={(input) => void input?.toggleAttribute("webkitdirectory", folder === true)}
        class="hidden-input"
        onChange={({ currentTarget: input }) => {
          if (input.files?.length)
            withTablesCopied(chosenFiles([...input.files].map((file) => ({ file })))).then(onFiles);
          input.value = "";
        }}
      />
    </label>
  );
}
