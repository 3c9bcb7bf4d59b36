import type { ComponentChildren, JSX } from "preact";
import type { InputFile } from "../../wasm/input/entries.js";
import { chosenFiles } from "../state/intake.js";

interface FileButtonProps {
  primary?: boolean;
  folder?: boolean;
  onFiles(files: InputFile[]): unknown;
  children: ComponentChildren;
}

export function FileButton({ primary, folder, onFiles, children }: FileButtonProps): JSX.Element {
  // No `accept`: with it, iOS greys out extensions that it does not know.
  return (
    <label class={primary ? "button primary" : "button"}>
      {children}
      <input
        type="file"
        multiple
        ref={(input) => void input?.toggleAttribute("webkitdirectory", folder === true)}
        class="hidden-input"
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles(chosenFiles([...input.files].map((file) => ({ file }))));
          input.value = "";
        }}
      />
    </label>
  );
}
