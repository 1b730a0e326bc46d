import { useId, useState } from "preact/hooks";
import { messageOf } from "../state/notices";
import type { Page } from "../state/page";
import { Button, Dialog } from "./controls";

/** Chooses a profile, or makes one. With `canEdit` it also renames and deletes the chosen one. */
export function Profiles({ page: { library, play }, canEdit }: { page: Page; canEdit?: boolean }) {
  const [dialog, setDialog] = useState<"add" | "rename" | undefined>(undefined);
  const [id, profile] = [useId(), play.profile.value];
  const choose = (name: string) => play.restart({}, name);
  const close = () => setDialog(undefined);
  return (
    <div class="row profiles">
      <div class="field">
        <label for={id}>Profile</label>
        <select id={id} value={library.findProfile(profile)} onChange={(event) => choose(event.currentTarget.value)}>
          {library.profiles.value.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <Button icon="add" label="New profile" onClick={() => setDialog("add")} />
      {canEdit && <Button icon="edit" label="Rename profile" onClick={() => setDialog("rename")} />}
      {canEdit && <Button icon="remove" label="Delete profile" onClick={() => library.deleteProfile(profile)} />}
      {dialog === "add" && (
        <NameDialog
          title="New profile"
          verb="Add"
          onName={(name) => choose(library.addProfile(name))}
          onClose={close}
        />
      )}
      {dialog === "rename" && (
        <NameDialog
          title="Rename the profile"
          verb="Rename"
          name={profile}
          onName={(name) => library.renameProfile(profile, name)}
          onClose={close}
        />
      )}
    </div>
  );
}

interface NameDialogProps {
  title: string;
  verb: string;
  name?: string;
  /** Throws if the name is refused. */
  onName: (name: string) => void;
  onClose: () => void;
}

function NameDialog({ title, verb, name, onName, onClose }: NameDialogProps) {
  const [error, setError] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    try {
      onName(String(new FormData(event.target as HTMLFormElement).get("name")));
      onClose();
    } catch (cause) {
      setError(messageOf(cause));
    }
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <label class="field">
          <span>Name</span>
          <input type="text" name="name" autocomplete="off" defaultValue={name} />
        </label>
        <p class="error" role="alert">
          {error}
        </p>
        <button type="submit" class="button primary">
          {verb}
        </button>
      </form>
    </Dialog>
  );
}
