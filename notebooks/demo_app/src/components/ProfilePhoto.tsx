import { useRef, type ChangeEvent } from "react";
import { toast } from "sonner";
import { supabase } from "@/integrations/supabase/client";
import type { Profile } from "@/integrations/supabase/types";

const ProfilePhoto = ({ profile, onSaved }: { profile: Profile; onSaved: () => void }) => {
  const input = useRef<HTMLInputElement>(null);
  const url = profile.photo_path && supabase.storage.from("photos").getPublicUrl(profile.photo_path).data.publicUrl;

  const handleFile = async (event: ChangeEvent<HTMLInputElement>) => {
    const file = event.target.files?.[0];
    if (!file) return;
    const path = `${profile.id}/${Date.now()}.${file.name.split(".").pop()}`;
    try {
      const upload = await supabase.storage.from("photos").upload(path, file);
      if (upload.error) throw upload.error;
      const { error } = await supabase.from("profiles").update({ photo_path: path }).eq("id", profile.id);
      if (error) throw error;
      toast.success("Photo saved.");
      onSaved();
    } catch {
      toast.error("Could not save your photo.");
    }
  };

  return (
    <div className="row photo">
      {url && <img src={url} alt="Your photo" width={64} height={64} />}
      <input ref={input} type="file" accept="image/*" hidden onChange={handleFile} />
      <button className="button outline" onClick={() => input.current?.click()}>Upload a photo</button>
    </div>
  );
};

export default ProfilePhoto;
