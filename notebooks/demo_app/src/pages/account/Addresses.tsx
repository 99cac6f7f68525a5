import { useState } from "react";
import { useQuery } from "@tanstack/react-query";
import AddressDialog from "@/components/AddressDialog";
import AddressMenu from "@/components/AddressMenu";
import Spinner from "@/components/Spinner";
import { supabase } from "@/integrations/supabase/client";
import type { Address } from "@/integrations/supabase/types";

const Addresses = () => {
  const [adding, setAdding] = useState(false);

  const { data: addresses = [], isLoading } = useQuery({
    queryKey: ["addresses"],
    queryFn: async () => {
      const { data, error } = await supabase.from("addresses").select("*").order("id");
      if (error) throw error;
      return data as Address[];
    },
  });

  if (isLoading) return <Spinner />;

  return (
    <section className="card">
      <h2>Saved addresses</h2>
      {addresses.length === 0 && <p className="muted">No saved addresses.</p>}
      <ul className="list">
        {addresses.map((address) => (
          <li key={address.id}>
            <AddressMenu address={address} />
            <strong>{address.label}</strong>
            <p>{address.street}, {address.city}</p>
          </li>
        ))}
      </ul>
      <button className="button" onClick={() => setAdding(true)}>Add address</button>
      {adding && <AddressDialog onClose={() => setAdding(false)} />}
    </section>
  );
};

export default Addresses;
