import { AtSign, Folder, Image, Paperclip } from "lucide-react";
import { useRef } from "react";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { attach } from "./attachments";
import { useAttachFolders } from "./folders";
import { useSubject } from "./subject";

export function AttachMenu({ onMention }: { onMention?: () => void }) {
  const { id } = useSubject();
  const folders = useAttachFolders();
  const input = useRef<HTMLInputElement>(null);
  const choose = (isFolder: boolean) => () => {
    if (!input.current) return;
    input.current.webkitdirectory = isFolder;
    input.current.click();
  };
  return (
    <>
      <Menu trigger={<IconButton icon={Paperclip} label="Attach" />}>
        <MenuItem icon={Image} onAction={choose(false)}>
          Pictures or files…
        </MenuItem>
        <MenuItem icon={Folder} onAction={choose(true)}>
          A folder, for the whole chat…
        </MenuItem>
        {onMention && (
          <MenuItem icon={AtSign} onAction={onMention}>
            Context…
          </MenuItem>
        )}
      </Menu>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          if (target.webkitdirectory) folders.mutate([files]);
          else attach(id, files);
          // The same file may then be chosen again.
          target.value = "";
          target.webkitdirectory = false;
        }}
      />
    </>
  );
}
