import { useState } from "react";
import * as DropdownMenu from "@radix-ui/react-dropdown-menu";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import AddressDialog from "@/components/AddressDialog";
import Modal from "@/components/Modal";
import { supabase } from "@/integrations/supabase/client";
import type { Address } from "@/integrations/supabase/types";

const AddressMenu = ({ address }: { address: Address }) => {
  const queryClient = useQueryClient();
  const [doing, setDoing] = useState<"edit" | "delete" | null>(null);
  const close = () => setDoing(null);

  const deletion = useMutation({
    mutationFn: async () => {
      const { error } = await supabase.from("addresses").delete().eq("id", address.id);
      if (error) throw error;
    },
    onSuccess: () => {
      toast.success("Address deleted.");
      queryClient.invalidateQueries({ queryKey: ["addresses"] });
      close();
    },
    onError: () => toast.error("Could not delete the address."),
  });

  return (
    <>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger className="button outline row-menu" aria-label="Actions">⋯</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="menu" align="end" sideOffset={6}>
            <DropdownMenu.Item onSelect={() => setDoing("edit")}>Edit</DropdownMenu.Item>
            <DropdownMenu.Item onSelect={() => setDoing("delete")}>Delete</DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {doing === "edit" && <AddressDialog address={address} onClose={close} />}
      {doing === "delete" && (
        <Modal title="Are you sure?" onClose={close}>
          <p>This cannot be undone.</p>
          <div className="row">
            <button className="button outline" onClick={close}>Cancel</button>
            <button className="button danger" onClick={() => deletion.mutate()}>Delete address</button>
          </div>
        </Modal>
      )}
    </>
  );
};

export default AddressMenu;
