import { useState, type FormEvent } from "react";
import { useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import Modal from "@/components/Modal";
import { supabase } from "@/integrations/supabase/client";
import type { Address } from "@/integrations/supabase/types";

const AddressDialog = ({ address, onClose }: { address?: Address; onClose: () => void }) => {
  const queryClient = useQueryClient();
  const [label, setLabel] = useState(address?.label ?? "");
  const [street, setStreet] = useState(address?.street ?? "");
  const [city, setCity] = useState(address?.city ?? "");

  const handleSubmit = async (event: FormEvent) => {
    event.preventDefault();
    const { error } = address
      ? await supabase.from("addresses").update({ label, street, city }).eq("id", address.id)
      : await supabase.from("addresses").insert({ label, street, city });
    if (error) {
      toast.error("Could not save the address.");
      return;
    }
    toast.success("Address saved.");
    queryClient.invalidateQueries({ queryKey: ["addresses"] });
    onClose();
  };

  return (
    <Modal title={address ? "Edit address" : "New address"} onClose={onClose}>
      <form onSubmit={handleSubmit}>
        <label htmlFor="label">Label</label>
        <input id="label" value={label} onChange={(e) => setLabel(e.target.value)} required />
        <label htmlFor="street">Street</label>
        <input id="street" value={street} onChange={(e) => setStreet(e.target.value)} required />
        <label htmlFor="city">City</label>
        <input id="city" value={city} onChange={(e) => setCity(e.target.value)} required />
        <div className="row">
          <button type="button" className="button outline" onClick={onClose}>Cancel</button>
          <button type="submit" className="button">Save address</button>
        </div>
      </form>
    </Modal>
  );
};

export default AddressDialog;
